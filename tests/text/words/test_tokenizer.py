import unicodedata
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordkin.text.words.tokenizer import Tokenizer

WORDS = Tokenizer()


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
    assert WORDS.tokens(text) == [(plain, 2, 2 + len(typed))]
    assert WORDS.entry(f" {typed}\n") == plain


def test_what_separates_words():
    assert WORDS.words("a,b c\u00a0d e\u2014f g...h i/j") == list("abcdefghij")


def test_the_whitespace_tokenizer_keeps_punctuation():
    assert Tokenizer(kind="whitespace").words("我们 Go , now.") == ["我们", "go", ",", "now."]


awkward = st.sampled_from(".-'+#_,(\"/ \t\u00a0\u200b\u0301\x1e\x85ΣİaB1")
letters = st.characters(codec="utf-8", exclude_characters="\0\r\n")


@given(st.text(awkward | letters, max_size=200), st.sampled_from(["words", "whitespace"]))
def test_a_build_tokenises_as_a_query_does(build_text, text, kind):
    text = f"x y {text} z"
    space = build_text(text, tokenizer=kind, weighting="count", dim="none")
    counted = dict(zip(space.entries, space.model.vocabulary.counts.tolist(), strict=True))
    assert counted == Counter(word for word in space.tokenizer.words(text) if len(word) <= 100)


@pytest.mark.parametrize("kind", ["words", "whitespace"])
def test_any_run_of_letters_and_digits_is_one_token(kind):
    run = "".join(filter(str.isalnum, map(chr, range(0x110000))))
    assert Tokenizer(kind=kind).pieces(run) == [run]
