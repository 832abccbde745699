import unicodedata
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordkin.store.upgrade import FirstTokenizer
from wordkin.text.patterns import is_address
from wordkin.text.tokenizer import Tokenizer

WORDS, FIRST = Tokenizer(), FirstTokenizer(version=1)


def words(text, language="en"):
    return Tokenizer(language=language).words(text)


def counts(space):
    return dict(zip(space.entries, space.stored.vocabulary.counts.tolist(), strict=True))


@pytest.mark.parametrize(
    "word",
    [
        *["C++", "C#", ".NET", "node.js", "S3", "Wi-Fi", "don't", "3.14", "ERR_CONN_42"],
        *["Straße", "1,000", "R&D", "C++17", "हिन्दी", "తెలుగు"],
    ],
)
def test_one_token(word):
    assert WORDS.words(f'Use ("{word}"), or {word}.') == ["use", word.lower(), "or", word.lower()]


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("Wi\u2011Fi", "wi-fi"),
        ("don\u2019t", "don't"),
        (unicodedata.normalize("NFD", "Café"), "café"),
        ("pla\u200bgia\u00adrism", "plagiarism"),
        ("\ufb01sh", "fish"),
    ],
)
def test_spellings_meet_and_offsets_are_the_originals(typed, plain):
    text = f"\U0001f600 {typed}!"
    assert WORDS.tokens(text)[1:] == FIRST.tokens(text) == [(plain, 2, 2 + len(typed))]
    assert WORDS.entry(f" {typed}\n") == plain


def test_what_separates_words():
    assert WORDS.words("a,b c\u00a0d e\u2014f g...h i/j") == list("abcdefghij")


def test_the_whitespace_tokenizer_keeps_punctuation():
    assert Tokenizer(kind="whitespace").words("我们 Go , now.") == ["我们", "go", ",", "now."]


@pytest.mark.parametrize(
    "address",
    [
        "https://example.org/a-b/c.html?id=7&q=x%20y#top",
        "ftp://user:pw@10.0.0.1:21/",
        "www.example.org/shop?item=3",
        "www.example.org",
        "file:///etc/hosts",
        "https://de.wikipedia.org/wiki/Köln",
        "ada.lovelace+news@mail.example.co.uk",
    ],
)
def test_an_address_is_one_token(address):
    text = f"<{address}>, [it]({address}) or {address}! {address}."
    assert words(text) == [address.lower(), "it", address.lower(), "or", *[address.lower()] * 2]
    assert is_address(address)


def test_what_only_looks_like_an_address():
    found = words("node.js/express @ada react@18.2 a:b www.net")
    assert found == ["node.js", "express", "ada", "react", "18.2", "a", "b", "www.net"]
    assert not any(map(is_address, found))


def test_an_address_keeps_its_place_and_is_a_word_on_request(build_text):
    text, options = "see https://a.org/b then mail c@d.org", {"dim": "none", "window": 1}
    space = build_text(text, **options)
    assert set(space.entries) == {"see", "then", "mail"}
    assert not len(space.stored.window_counts.row(space.ids["see"])[0])
    assert "c@d.org" in build_text(text, keep_addresses=True, **options).entries
    assert "c@d.org" in build_text(text, tokenizer="whitespace", **options).entries


@pytest.mark.parametrize("emoji", ["🎉", "👍🏽", "🇵🇹", "👩\u200d👩\u200d👧", "❤", "⌚"])
def test_an_emoji_is_a_word(emoji):
    assert words(f"so{emoji}{emoji}good") == ["so", emoji, emoji, "good"]
    assert WORDS.entry(emoji) == emoji


def test_signs_are_no_emoji_and_variants_meet():
    assert words("Acme® © → ↔ ★ # * ❤\ufe0f ↔\ufe0f") == ["acme", "❤", "↔"]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("tr", "İSTANBUL'DA ILIK I\u0307p", "istanbul'da ılık ip"),
        ("tr", "ILIK", "ılık"),
        ("en", "İSTANBUL ILIK", "istanbul ilik"),
        ("fr", "L'île qu’il voit jusqu'à lʼaube", "l' île qu' il voit jusqu' à l' aube"),
        ("fr", "d'aujourd'hui quelqu'un chef-d'œuvre", "d' aujourd'hui quelqu'un chef-d'œuvre"),
        ("it", "Dell'acqua c'è anch'io l'FBI O'Hara", "dell' acqua c' è anch' io l' fbi o'hara"),
        ("ca", "L'aigua porta'l d'hora", "l' aigua porta 'l d' hora"),
        ("en", "l'eau O'Neil", "l'eau o'neil"),
        ("en", "il·lusió IL•LUSIÓ iŀlusió a·b", "il·lusió il·lusió il·lusió a b"),
        ("en", 'תנ״ך תנ"ך מנכ"לית ג\'ירפה ג׳ירפה', "תנ״ך תנ״ך מנכ״לית ג׳ירפה ג׳ירפה"),
        ("en", 'ב"הארץ"', "ב הארץ"),
        ("en", "שָׁלוֹם مَدْرَسَةٌ مـــدرسة ـــ", "שלום مدرسة مدرسة"),
        ("en", unicodedata.normalize("NFD", "أكل آب"), "أكل آب"),
        ("zh", "我们在2020年使用iPhone手机。", "我们 在 2020 年 使用 iphone 手机"),
        ("ja", "東京でコーヒーを飲む", "東京 で コーヒー を 飲む"),
        ("th", "ภาษาไทยง่าย", "ภาษา ไทย ง่าย"),
        ("en", "我们使用手机", "我们使用手机"),
    ],
)
def test_a_languages_rules(language, text, expected):
    assert words(text, language) == expected.split()


def test_segmented_words_have_the_originals_offsets():
    text = "😀𠮷 我们使用ＧＰＳ手机"
    tokens = Tokenizer(language="zh").tokens(text)
    assert [text[start:end] for _, start, end in tokens] == [
        "😀",
        "𠮷",
        "我们",
        "使用",
        "ＧＰＳ",
        "手机",
    ]


def test_version_1_keeps_its_tokens():
    found = FIRST.words("L'eau 🎉 https://a.org/b c@d.org İz col·legi كَتَبَ")
    assert found == ["l'eau", "https", "a.org", "b", "c", "d.org", "i̇z", "col", "legi", "كَتَبَ"]


awkward = st.sampled_from(
    [
        *".-'+#_,(\"/:@?) \t\u00a0\u200b\u200d\ufe0f\u0301\x1e\x85ΣİIaBl1ʼ·ـَא״🎉🇵我们のไ",
        *["://", "www.", ".org", "qu'", ". ", ".NET"],
    ]
)
letters = st.characters(codec="utf-8", exclude_characters="\0\r\n")
texts = st.lists(awkward | awkward | letters, min_size=30, max_size=200).map("".join)


@given(texts, st.sampled_from(["en", "fr", "it", "ca", "tr", "zh"]), st.data())
def test_a_build_tokenises_as_a_query_does(build_text, text, language, data):
    text, kind = f"x y {text} z", data.draw(st.sampled_from(["words", "words", "whitespace"]))
    options = {"tokenizer": kind, "language": language, "keep_addresses": True}
    space = build_text(text, weighting="count", dim="none", **options)
    expected = Counter(word for word in space.tokenizer.words(text) if len(word) <= 100)
    assert counts(space) == expected


@pytest.mark.parametrize("kind", ["words", "whitespace"])
@pytest.mark.parametrize("tokenizer", [WORDS, FIRST])
def test_any_run_of_letters_and_digits_is_one_token(kind, tokenizer):
    run = "".join(filter(str.isalnum, map(chr, range(0x110000))))
    assert tokenizer.model_copy(update={"kind": kind}).pieces(run) == [run]
