import unicodedata

import pytest

from wordkin.text.words import disguises
from wordkin.text.words.disguises import skeleton, spellings, without_invisibles


def test_places_point_into_the_original():
    text = "\ufeffa\u200bb\u00ad 😀\U000e0041\nc\u202e"
    visible, places = without_invisibles(text)
    assert visible == "ab 😀\nc" == "".join(text[place] for place in places)


@pytest.mark.parametrize("script", disguises._LOOK_ALIKES)
def test_each_look_alike_is_of_its_script_and_has_a_latin_twin(script):
    for own, latin in zip(*disguises._LOOK_ALIKES[script], strict=True):
        assert unicodedata.name(own).startswith(script.upper())
        assert unicodedata.name(latin).startswith("LATIN")


@pytest.mark.parametrize(
    ("word", "twin"),
    [("Hope", "Норе"), ("Note", "Νοtе"), ("ВЕТЕР", "ветер"), ("Ηλιακή", "ηλιακή"), ("сок", "cok")],
)
def test_words_that_look_alike_or_differ_in_case_meet(word, twin):
    assert skeleton(word) == skeleton(twin)


@pytest.mark.parametrize(
    "alphabet", ["абвгдеёжзийклмнопрстуфхцчшщъыьэюя", "αβγδεζηθικλμνξοπρστυφχψω"]
)
def test_no_two_letters_of_one_alphabet_are_merged(alphabet):
    assert len(set(map(skeleton, alphabet))) == len(alphabet)


def test_a_mixed_word_has_its_real_spelling_among_its_spellings():
    assert "coffee" in spellings("соffее")
    assert "погода" in spellings("пoгoдa")
