import gc
import weakref

import numpy as np
import pytest

import wordkin
from tests.corpora import NOUNS, zipf_text
from wordkin.query.matching.calibration import BEST_SUBSTITUTE, calibration
from wordkin.query.matching.text import WordIds
from wordkin.query.ranking.rank import rank
from wordkin.query.texts.compare import compare
from wordkin.query.texts.embeddings import embed
from wordkin.query.thesaurus.expand import expand


@pytest.mark.parametrize("recipe", ["default", "ppmi"])
def test_few_random_pairs_match_and_nearest_neighbours_match_well(build_text, recipe):
    space = build_text(zipf_text(900, words=300, topics=30), recipe=recipe, dim=40)
    cosines = space.dense.unit @ space.dense.unit.T
    np.fill_diagonal(cosines, -1)
    matches = calibration(space)(cosines)
    assert np.mean(matches > 0) == pytest.approx(0.05, abs=0.01)
    assert np.median(matches.max(axis=1)) == pytest.approx(BEST_SUBSTITUTE, abs=0.05)


def test_a_corpus_of_few_topics_keeps_their_words_related(space):
    nouns = [space.ids[noun] for theme in NOUNS.values() for noun in theme]
    matches = calibration(space)(space.dense.unit[nouns] @ space.dense.unit[nouns].T)
    assert np.array_equal(matches > 0, np.kron(np.eye(4), np.ones((8, 8))))


@pytest.mark.parametrize("text", ["cat dog cat dog", "cat dog\nfox\ncat cow dog"])
def test_the_smallest_models_give_defined_answers(build_text, text):
    space = build_text(text, recipe="ppmi")
    assert 0 < compare(space, "cat fox", "cat dog").score < 1
    assert rank(space, "cat", ["fox dog", "cat"]).results[0].index == 1
    assert all(0 < r.weight <= 1 for t in expand(space, "cat fox").terms for r in t.related)
    assert np.linalg.norm(embed(space, ["cat", "fox"]).vectors, axis=1) == pytest.approx([1, 1])


def test_texts_of_one_reader_agree_on_unknown_words(space):
    word_ids = WordIds(space)
    first, second = word_ids.of_text("Zorblax cat quux"), word_ids.of_text("quux, zorblax")
    assert first.ids[[2, 0]].tolist() == second.ids.tolist()
    assert [word_ids.word(word) for word in first.ids] == ["zorblax", "cat", "quux"]


def test_nothing_keeps_a_model_alive(models):
    space = wordkin.load("themes", models)
    compare(space, "cat", "dog")
    embed(space, ["cat"])
    alive = weakref.ref(space)
    del space
    gc.collect()
    assert alive() is None
