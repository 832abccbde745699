import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes

from wordkin.arrays import unit
from wordkin.pipeline.prior import blending


@pytest.fixture
def spaces():
    chance = np.random.default_rng(0)
    return unit(chance.normal(size=(2, 200, 12)).astype(np.float32))


def test_the_rotation_is_scipys(spaces):
    counted, prior = spaces
    expected, _ = orthogonal_procrustes(counted, prior)
    np.testing.assert_allclose(blending.rotation(counted, prior, np.ones(200)), expected, atol=1e-4)


@pytest.mark.parametrize("weight", [0, 1])
def test_at_either_end_one_side_keeps_every_cosine(spaces, weight):
    counted, vectors = spaces.copy()
    shares = blending.mix(vectors, counted, np.ones(200), np.ones(200), weight)
    assert set(shares) == {weight}
    np.testing.assert_allclose(vectors @ vectors.T, spaces[weight] @ spaces[weight].T, atol=1e-5)


def test_a_word_that_one_side_lacks_rests_on_the_other(spaces):
    counted, vectors = spaces
    counted[0] = vectors[1] = counted[2] = vectors[2] = 0
    shares = blending.mix(vectors, counted, np.ones(200), np.ones(200), 0.5)
    assert list(shares[[0, 1, 3]]) == [1, 0, 0.5]
    np.testing.assert_allclose(np.linalg.norm(vectors[:4], axis=1), [1, 1, 0, 1], atol=1e-6)


def test_a_general_synonym_follows_a_word_that_leans_on_the_corpus():
    delete, anchor, erase, dog = range(4)
    prior = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0.8, 0, 0, 0.6], [0, 0, 0, 1]], np.float32)
    counted = np.array([[0, 1, 0, 0], [0, 1, 0, 0]], np.float32)  # the two are used alike
    blending.mix(prior, counted, np.array([99, 1]), np.array([0.0, 1]), 0.5)
    assert prior[delete] @ prior[anchor] > 0.99
    assert prior[delete] @ prior[erase] > 0.6 and prior[delete] @ prior[dog] < 0.01


def test_the_corpus_weighs_more_with_evidence_and_most_for_its_own_terms():
    counts, general = np.array([5, 1000, 1000]), np.array([5e-6, 1e-3, 1e-5])
    (rare, common, term), votes = blending.corpus_weights(counts, 1_000_000, general)
    assert rare < common < 1 < term
    assert votes[2] < votes[0] < votes[1]
    (_, _, term_of_a_scrap), _ = blending.corpus_weights(counts, 5000, general)
    assert term_of_a_scrap < 1


def test_inflections_are_pooled_unless_their_vectors_disagree():
    words = ["walk", "walked", "go", "went", *(f"w{n}" for n in range(60))]
    vectors = np.eye(64, dtype=np.float32)
    vectors[1] = unit(vectors[0] + vectors[1])
    blending.pool_inflections(vectors, words, "en")
    assert vectors[0] @ vectors[1] > 0.9 and vectors[2] @ vectors[3] == 0
