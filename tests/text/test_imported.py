import numpy as np
import pytest

import wordkin
from wordkin.pipeline.importing import import_vectors
from wordkin.pipeline.runtime.resources import Resources

WORDS = ["the", "in the", "Apple", "apple", "APPLE", "NATO", "Nato", "New York", "green tea", "tea"]


def imported(folder):
    vectors = np.random.default_rng(0).normal(size=(len(WORDS), 4))
    return import_vectors(WORDS, vectors, "cased", Resources(folder, workers=1))


@pytest.fixture(scope="module")
def space(tmp_path_factory):
    return wordkin.load(imported(tmp_path_factory.mktemp("imported")))


@pytest.mark.parametrize(
    ("typed", "answered"),
    [
        ("apple", "apple"),
        ("aPPle", "Apple"),
        ("nato", "NATO"),
        ("TEA", "tea"),
        ("new york", "New York"),
    ],
)
def test_a_missing_word_is_answered_in_its_commonest_casing(space, typed, answered):
    assert space.similar(typed).word == answered


def test_texts_hold_the_phrases(space):
    text = "Green  tea in the new york Nato shop. Green, tea"
    found = [(word, text[start:end]) for word, start, end in space.tokens(text)]
    assert found[0] == ("green tea", "Green  tea")
    assert [word for word, _ in found[1:]] == [
        "in",
        "the",
        "New York",
        "Nato",
        "shop",
        "Green",
        "tea",
    ]
