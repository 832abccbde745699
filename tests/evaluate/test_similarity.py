import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy.spatial import distance
from scipy.stats import spearmanr

from tests.corpora import NOUNS, themed_text
from wordkin.errors import Unanswerable
from wordkin.evaluate.sets import Pair, SimilaritySet, read_set
from wordkin.evaluate.similarity import score_similarity
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.vectors.sparse import as_matrix
from wordkin.query.vectors.spelling import spelled_vector

ALL_NOUNS = [noun for nouns in NOUNS.values() for noun in nouns]


def rated(words, pairs=60):
    """Random pairs, each once, with ratings that tie."""
    chance = np.random.default_rng(0)
    chosen = {tuple(sorted(chance.choice(words, 2, replace=False).tolist())) for _ in range(pairs)}
    return SimilaritySet("set", [Pair(a, b, int(chance.integers(5))) for a, b in sorted(chosen)])


def test_spearman_and_coverage_agree_with_gensim(model_of, tmp_path):
    words = [f"Word{n}" if n % 2 else f"word{n}" for n in range(30)]
    oracle = KeyedVectors(8)
    oracle.add_vectors(words, np.random.default_rng(1).normal(size=(30, 8)))
    path, pairs = tmp_path / "set.tsv", rated([f"word{n}" for n in range(36)]).pairs
    path.write_text("".join(f"{a}\t{b}\t{rating}\n" for a, b, rating in pairs))
    _, expected, unknown_percent = oracle.evaluate_word_pairs(path)
    found = score_similarity(model_of(words, oracle.vectors), read_set(path))
    assert found.spearman == pytest.approx(expected.statistic)
    assert found.coverage == found.scored / found.pairs == pytest.approx(1 - unknown_percent / 100)
    assert 0 < found.coverage < 1


@pytest.mark.parametrize(
    ("options", "metric", "oracle"),
    [
        ({"recipe": "hal", "minkowski_r": 3}, None, lambda p, q: distance.minkowski(p, q, 3)),
        ({"recipe": "hal"}, "cosine", distance.cosine),
        ({"dim": "none"}, None, distance.cosine),
        ({"dim": "none", "weighting": "count", "metric": "js"}, None, distance.jensenshannon),
    ],
)
def test_metrics_and_sparse_models_agree_with_scipy(build_text, options, metric, oracle):
    model, test = LoadedModel(build_text(themed_text(), **options).stored), rated(ALL_NOUNS)
    dense = model.stored.vectors
    rows = (
        dense.unit * dense.lengths[:, None] if dense else as_matrix(model.stored.weighted).toarray()
    )
    closeness = [-oracle(rows[model.ids[a]], rows[model.ids[b]]) for a, b, _ in test.pairs]
    expected = spearmanr(closeness, [pair.rating for pair in test.pairs]).statistic
    assert score_similarity(model, test, metric=metric).spearman == pytest.approx(
        expected, abs=2e-3
    )
    if not dense:
        with pytest.raises(Unanswerable, match="--dim"):
            score_similarity(model, test, infer=True)


def test_inference_scores_every_pair(space):
    model = LoadedModel(space.stored)
    known = rated(ALL_NOUNS, 9).pairs
    test = SimilaritySet("set", [*known, Pair("guitars", "violin", 9), Pair("ʘ" * 9, "tea", 2)])
    vector = {word: model.dense.unit[model.ids[word]] for word in ALL_NOUNS}
    vector["guitars"] = spelled_vector(model, "guitars")
    cosines = [vector[a] @ vector[b] for a, b, _ in test.pairs[:-1]]
    expected = spearmanr([*cosines, np.median(cosines)], [pair.rating for pair in test.pairs])
    plain, inferred = (score_similarity(model, test, infer=infer) for infer in (False, True))
    assert (plain.scored, plain.inferred, plain.guessed) == (len(known), 0, 0)
    assert (inferred.scored, inferred.inferred, inferred.guessed) == (len(known) + 2, 1, 1)
    assert inferred.coverage == plain.coverage
    assert inferred.spearman == pytest.approx(expected.statistic)


def test_a_zero_vector_is_no_coverage_and_one_pair_has_no_correlation(model_of):
    model = model_of(["a", "b", "c"], [[1, 0], [1, 1], [0, 0]])
    found = score_similarity(model, SimilaritySet("set", [Pair("a", "b", 1), Pair("a", "c", 2)]))
    assert (found.scored, found.coverage, found.spearman) == (1, 0.5, None)
