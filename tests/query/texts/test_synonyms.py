import numpy as np
import pytest

import wordkin
from tests.corpora import NOUNS, themed_text
from wordkin.errors import InputError, Unanswerable
from wordkin.pipeline.importing import import_vectors
from wordkin.pipeline.runtime.resources import Resources
from wordkin.query.texts.compare import compare
from wordkin.query.texts.expand import expand
from wordkin.query.texts.synonyms import synonym_lines


def rules(space, **options):
    comment, *lines = synonym_lines(space, **options)
    assert comment.startswith(f"# Synonyms from {space.label}")
    return {word: terms.split(", ") for word, terms in (line.split(" => ") for line in lines)}


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    """Pairs of words that share an axis."""
    words = ["x,b", "c=>d", "#tag", "back\\slash", "new york", "nyc", "e41", "e42", "the", "--"]
    words += ["sofa", "couch"]
    vectors = np.repeat(np.eye(6, dtype=np.float32), 2, axis=0)
    folder = tmp_path_factory.mktemp("imported")
    return wordkin.load(import_vectors(words, vectors, "pairs", Resources(models=folder)))


def test_a_rule_keeps_its_word_and_adds_the_nearest(space):
    found = rules(space, min_score=0.5, k=3)
    for noun in NOUNS["drinks"]:
        assert found[noun] == [noun, *(other.word for other in space.similar(noun, k=3).neighbors)]
    assert not {"the", "she", "and"} & {term for terms in found.values() for term in terms}


def test_thresholds(space):
    nearest = space.similar("cat", k=3).neighbors
    bar = (nearest[1].score + nearest[2].score) / 2
    assert rules(space, min_score=bar)["cat"] == ["cat", nearest[0].word, nearest[1].word]
    words = space.tokenizer.words(themed_text())
    terms = {
        term for terms in rules(space, min_score=0.5, min_count=100).values() for term in terms
    }
    assert min(map(words.count, terms)) >= 100


def test_the_default_threshold_suits_the_model(space):
    found = rules(space, k=20)
    for nouns in NOUNS.values():
        assert all(set(found[noun]) == set(nouns) for noun in nouns)


def test_syntax_is_escaped_and_terms_that_analysers_drop_are_left_out(imported):
    assert list(synonym_lines(imported, min_score=0.9))[1:] == [
        r"x\,b => x\,b, c\=>d",
        r"c\=>d => c\=>d, x\,b",
        r"\#tag => \#tag, back\\slash",
        r"back\\slash => back\\slash, \#tag",
        "new york => new york, nyc",
        "nyc => nyc, new york",
        "sofa => sofa, couch",
        "couch => couch, sofa",
    ]
    assert rules(imported, min_score=0.9, digits=True)["e41"] == ["e41", "e42"]


def test_a_model_without_counts_answers_all_but_min_count(imported):
    (couch,) = expand(imported, "sofa").terms[0].related
    assert (couch.word, couch.count) == ("couch", None)
    assert compare(imported, "sofa", "couch").score > compare(imported, "sofa", "nyc").score
    with pytest.raises(Unanswerable, match="no counts"):
        synonym_lines(imported, min_count=5)


def test_refusals_come_before_the_first_line(space, build_text):
    for options in ({"k": 0}, {"min_score": 2}, {"min_score": float("nan")}, {"min_count": -1}):
        with pytest.raises(InputError, match=next(iter(options))):
            synonym_lines(space, **options)
    with pytest.raises(Unanswerable, match="--dim"):
        synonym_lines(build_text(themed_text(8), recipe="ppmi", dim="none"))
