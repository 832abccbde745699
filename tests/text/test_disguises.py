import unicodedata

import pytest

from wordkin.text.disguises import skeleton, spellings, without_invisibles


def test_places_point_into_the_original():
    text = "\ufeffa\u200bb\u00ad 😀\U000e0041\nc\u202e"
    visible, places = without_invisibles(text)
    assert visible == "ab 😀\nc" == "".join(text[place] for place in places)


def test_a_foreign_letter_is_left_alone_or_becomes_a_latin_one():
    foreign = [letter for letter in map(chr, range(0x370, 0x590)) if letter.isalpha()]
    scripts = {
        (unicodedata.name(letter).split()[0], unicodedata.name(skeleton(letter)[0]).split()[0])
        for letter in foreign
    }
    changed = {(own, twin) for own, twin in scripts if own != twin}
    assert changed == {("GREEK", "LATIN"), ("CYRILLIC", "LATIN"), ("ARMENIAN", "LATIN")}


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
