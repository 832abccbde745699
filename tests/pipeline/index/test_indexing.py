import faiss
import numpy as np
import pytest

import wordkin
from wordkin.pipeline.importing import import_vectors
from wordkin.pipeline.index import indexing
from wordkin.pipeline.runtime.resources import Resources


def publish(vectors, folder):
    words = [f"w{i}" for i in range(len(vectors))]
    return wordkin.load(import_vectors(words, vectors.astype("f"), "m", Resources(folder)))


def cosines(space):
    scores = space.dense.unit @ space.dense.unit.T
    np.fill_diagonal(scores, -np.inf)
    return scores


@pytest.mark.parametrize("words", [2, 30, 2500])
def test_stored_neighbours_equal_brute_force(tmp_path, words):
    space = publish(np.random.default_rng(0).normal(size=(words, 12)), tmp_path)
    stored, scores = space.stored.neighbors, cosines(space)
    best = -np.sort(-scores)[:, : stored.ids.shape[1]]
    np.testing.assert_allclose(stored.scores, best, atol=1e-6)
    np.testing.assert_allclose(np.take_along_axis(scores, stored.ids, 1), best, atol=1e-6)


def test_ties_go_to_the_more_frequent_word(tmp_path):
    space = publish(np.tile([1.0, 0.0], (2100, 1)), tmp_path)
    assert space.stored.neighbors.ids[2099, :3].tolist() == [0, 1, 2]


@pytest.mark.parametrize("dim", [25, 200])
def test_analogies_through_quantised_codes_equal_brute_force(tmp_path, monkeypatch, dim):
    monkeypatch.setattr(indexing, "CODES_FROM", 1000)
    random = np.random.default_rng(0)
    space = publish(random.normal(size=(3000, dim)) * np.linspace(3, 1, dim), tmp_path)
    assert isinstance(space.stored.index, faiss.IndexPQFastScan)
    unit = space.dense.unit
    for ids in random.choice(3000, (20, 3), replace=False):
        scores = unit @ (unit[ids[1]] - unit[ids[0]] + unit[ids[2]])
        scores[ids] = -np.inf
        answers = space.analogy(*(f"w{i}" for i in ids), forms="all").answers
        assert [one.word for one in answers] == [f"w{i}" for i in np.argsort(-scores)[:10]]


@pytest.mark.parametrize("spread", [0.4, 100], ids=["clustered", "shapeless"])
def test_a_large_vocabulary_keeps_its_recall(tmp_path, monkeypatch, spread):
    monkeypatch.setattr(indexing, "EXACT_UP_TO", 1000)
    random = np.random.default_rng(0)
    centres = random.normal(size=(60, 24))[random.integers(60, size=4000)]
    space = publish(centres + spread * random.normal(size=centres.shape), tmp_path)
    truth = np.argsort(-cosines(space))[:, :10]

    def recall(found):
        return (found[:, :, None] == truth[:, None, :]).any(1).mean()

    assert isinstance(space.stored.index, faiss.IndexIVFFlat)
    assert recall(space.stored.neighbors.ids[:, :10]) >= 0.99
    assert recall(space.stored.index.search(space.dense.unit, 11)[1]) >= 0.99
