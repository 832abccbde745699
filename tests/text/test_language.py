import sys

import pytest

from wordkin.errors import InputError
from wordkin.options import make_recipe
from wordkin.text import segmenting
from wordkin.text.language import language_warnings

SPARSE = {"dim": "none", "weighting": "count"}


@pytest.mark.parametrize("written", ["de", "DE", "de-DE", "de_DE", " de_AT.UTF-8", "German"])
def test_a_code_as_people_write_it(written):
    language = make_recipe(language=written).language
    assert language.code == "de"
    assert language.sentences("Am 3. Mai kam er. Gut.") == ["Am 3. Mai kam er. ", "Gut."]
    assert language.is_function_word("Und")
    assert not language.is_function_word("the")


@pytest.mark.parametrize(
    ("code", "word"), [("fr", "qu'"), ("tr", "Şey"), ("tr", "İçin"), ("no", "og"), ("zh", "的")]
)
def test_function_words_are_spelled_as_tokens(code, word):
    assert make_recipe(language=code).language.is_function_word(word)


def test_an_unknown_language_is_built_with_a_warning(build_text):
    (warning,) = build_text("a b c", language="qq-ZZ", **SPARSE).stored.manifest.warnings
    assert "'qq' is unknown" in warning
    assert "English" in warning
    assert "no stop list" in language_warnings("th")[0]
    assert language_warnings("en") == language_warnings("pt") == []


def test_stop_words_by_language_or_from_a_file_of_that_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for choice in ("german", "de", "de-CH"):
        assert "und" in make_recipe(stop_words=choice).selection.stop_words
    (tmp_path / "de").write_text("le l")
    assert make_recipe(stop_words="de", language="fr").selection.stop_words == ("l", "l'", "le")


def test_no_sentence_ends_inside_a_token(build_text):
    text = "We use .NET and ASP.NET daily. See https://a.org/b?Q=1.Z now!Then stop."
    space = build_text(text, sentence_counts=True, **SPARSE)
    assert set(space.entries) == {
        "we",
        "use",
        ".net",
        "and",
        "asp.net",
        "daily",
        "see",
        "now",
        "then",
        "stop",
    }
    assert space.stored.manifest.corpus.sentences == 3


def test_a_query_is_spelled_by_the_models_language(build_text):
    space = build_text("Irmak ve İnci", language="tr", **SPARSE)
    assert [space.entries[space.id_of(word)] for word in ("IRMAK", "İNCİ")] == ["ırmak", "inci"]


def test_phrases_are_found_in_text_without_spaces(build_text):
    others = "".join(f"{number}，" for number in range(50))
    space = build_text("人工智能。" * 6 + others, language="zh", phrases=True, **SPARSE)
    assert space.terms_in("用人工智能")[-1] == ("人工 智能", 1, 5)
    assert space.find("人工智能") == space.ids["人工 智能"]


def test_a_missing_segmenter_is_named(build_text, monkeypatch):
    space = build_text("我们使用手机 gps", language="zh", **SPARSE)
    monkeypatch.setitem(sys.modules, "icu4py.breakers", None)
    segmenting.word_breaker.cache_clear()
    assert space.find("手机") is not None
    for needs_it in (lambda: space.tokens("手机"), lambda: build_text("手机", language="zh")):
        with pytest.raises(InputError, match=r"where it is served.*pip install.*\[segment\]"):
            needs_it()
