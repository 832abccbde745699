import numpy as np
import pytest

from wordkin.reuse.texts import read_texts


@pytest.mark.parametrize(
    ("between", "opens"),
    [("\n", False), ("\r\n", False), ("\r", False), ("\n\n", True), ("\r\n \r\n", True)],
)
def test_a_single_newline_is_a_space_and_an_empty_line_ends_a_sentence(space, between, opens):
    texts = read_texts(space, [f"The first part{between}Another part"])
    assert texts.opens[3] == opens


def test_sentences_are_split_by_the_models_language(build_text):
    german = build_text("Am Abend kamen die Gäste.\n" * 3, language="de", dim="none")
    texts = read_texts(german, ["Am 3. Oktober kamen die Gäste. Sie blieben lange."])
    assert np.flatnonzero(texts.opens).tolist() == [0, 6, 9]


def test_words_are_grouped_by_the_languages_forms(space):
    words = ["go", "went", "try", "tries", "Austria", "Australia"]
    lemmas = read_texts(space, [" ".join(words)]).lemmas
    assert (lemmas[::2] == lemmas[1::2]).tolist() == [True, True, False]
