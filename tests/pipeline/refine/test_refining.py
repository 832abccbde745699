from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

import wordkin
from tests.corpora import NOUNS, zipf_words
from wordkin.arrays import unit
from wordkin.pipeline.corpus.vocabulary import Vocabulary
from wordkin.pipeline.refine import contrast, families, refining, spelling
from wordkin.pipeline.runtime.progress import Progress
from wordkin.pipeline.runtime.runner import Runner
from wordkin.query.vectors.spelling import spelled_vector
from wordkin.recipe import Refinements
from wordkin.text.ngrams import ngrams


def inflected(stems=80, dim=40, noise=0.5):
    """Each stem in three forms, whose true vector is the stem's plus the ending's."""
    random = np.random.default_rng(0)
    names = ["".join(random.choice(list("bcfghklmnprtvw"), 6)) for _ in range(stems)]
    words = [name + ending for name in names for ending in ("", "ed", "ing")]
    truth = random.normal(size=(stems, 1, dim)) + 0.5 * random.normal(size=(3, dim))
    truth = truth.reshape(-1, dim)
    seen = truth + noise * random.normal(size=truth.shape)
    return words, unit(truth).astype("f"), unit(seen).astype("f")


def keys(words):
    return [frozenset([word[:6]]) for word in words]


def test_families_bring_noisy_vectors_nearer_the_truth():
    words, truth, seen = inflected()
    improved = unit(seen + 1.5 * families.estimates(words, keys(words), seen, np.ones(len(words))))
    assert (improved * truth).sum(1).mean() > (seen * truth).sum(1).mean() + 0.04


def test_endings_that_mean_nothing_make_no_family():
    words, _, seen = inflected(dim=300, noise=100)
    assert not families.estimates(words, keys(words), seen, np.ones(len(words))).any()


def test_spelling_equals_scikit_learns_ridge(tmp_path):
    words, _, seen = inflected()
    holds = CountVectorizer(analyzer=ngrams).fit_transform(words).toarray()
    features = normalize(holds * np.log1p(len(words) / holds.sum(0)))
    expected = Ridge(4, fit_intercept=False).fit(features, seen).predict(features)
    found = spelling.predict(Runner(tmp_path, map, map, Progress()), words, seen)
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_contrast_equals_brute_force(tmp_path):
    _, _, seen = inflected()
    cosines = seen @ seen.T - 9 * np.eye(len(seen))
    is_name = np.arange(len(seen)) % 2
    means = seen[np.argsort(-cosines)[:, :100]].mean(axis=1)
    expected = unit(seen - np.where(is_name, 0.6, 0.3)[:, None] * means)
    runner = Runner(tmp_path, map, map, Progress())
    ample = SimpleNamespace(
        shows_patterns=True, tokens=1e8, name_likeness=is_name, counts=np.ones(len(seen))
    )
    recipe = SimpleNamespace(refinements=Refinements(contrast=0.3, name_contrast=2))
    refining.refine(runner, seen, ample, recipe, None)
    np.testing.assert_allclose(seen, expected, atol=1e-5)


def test_contrast_finds_most_neighbours_in_nearby_clusters(tmp_path):
    random, runner = np.random.default_rng(0), Runner(tmp_path, map, map, Progress())
    topics = random.normal(size=(30, 16))[random.integers(30, size=5000)]
    vectors = unit(topics + random.normal(size=topics.shape)).astype("f")
    found = contrast.find(runner, vectors, np.ones(len(vectors)), None, share=0.1).ids[:200]
    nearest = np.argsort(-vectors[:200] @ vectors.T)[:, 1:101]
    assert 0.9 < (found[:, :, None] == nearest[:, None]).any(axis=1).mean() < 1


@pytest.mark.parametrize(("capital_words", "names"), [(3, 3), (2000, 0)])
def test_names_are_the_words_with_capitals_unless_all_have_them(capital_words, names):
    counts = np.full(2000, 10)
    capitals = np.where(np.arange(2000) < capital_words, 10, 2)
    vocabulary = Vocabulary(["w"] * 2000, counts, counts, capitals, 20_000, 2000)
    assert vocabulary.name_likeness.sum() == names


def test_the_default_recipe_finds_topics(zipf_file, tmp_path):
    space = wordkin.build(zipf_file, "m", tmp_path, dim=30, min_count=3, phrases=False)
    assert len(space.entries) > 2000
    everything = zipf_words(2600)
    topics = np.array([everything.index(word) % 24 for word in space.entries])
    assert (topics[space.stored.neighbors.ids[:, :5]] == topics[:, None]).mean() > 0.9


def test_the_default_recipe_works_on_a_tiny_corpus_without_flags(corpus, tmp_path):
    space = wordkin.build(corpus, "m", tmp_path)
    for nouns in NOUNS.values():
        first = space.ids[nouns[0]]
        assert {space.entries[i] for i in space.stored.neighbors.ids[first, :7]} == set(nouns[1:])
        assert space.stored.neighbors.scores[first, 6] > 0.5


@pytest.mark.parametrize(("typed", "meant"), [("voilin", "violin"), ("lemonades", "lemonade")])
def test_an_unknown_word_is_placed_by_its_spelling(space, typed, meant):
    assert spelled_vector(space, typed) @ space.dense.unit[space.ids[meant]] > 0.95


@pytest.mark.parametrize("typed", ["qqqxq", "", "x" * 500, "a\0"])
def test_a_spelling_with_no_clue_gives_no_vector(space, typed):
    assert spelled_vector(space, typed) is None
