"""Neighbours, vectors and analogies against brute force, scipy and gensim."""

import gc
import weakref

import faiss
import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.stats import entropy

import wordkin
from tests.corpora import zipf_text
from tests.query.worked import imported, scored, stored
from wordkin import InputError, Unanswerable, UnknownWord
from wordkin.pipeline.index import indexing
from wordkin.query.core import rounding
from wordkin.query.vectors import dense, sparse

ORACLES = {
    "cosine": lambda p, rows: 1 - cdist([p], rows, "cosine")[0],
    "dot": lambda p, rows: rows @ p,
    "manhattan": lambda p, rows: cdist([p], rows, "cityblock")[0],
    "euclidean": lambda p, rows: cdist([p], rows)[0],
    "minkowski": lambda p, rows: cdist([p], rows, "minkowski", p=3.5)[0],
    "kl": lambda p, rows: entropy(p, rows, base=2, axis=1),
    "js": lambda p, rows: 2 * cdist([p], rows, "jensenshannon")[0] ** 2 / np.log(2),
}


@pytest.fixture(scope="module")
def zipf(build_text):
    return build_text(zipf_text(lines=900, words=300), recipe="ppmi", dim=20)


@pytest.fixture(scope="module")
def rows(zipf):
    counts = np.zeros((len(zipf.entries),) * 2)
    for line in zipf_text(lines=900, words=300).splitlines():
        ids = [zipf.ids[word] for word in line.split()]
        for gap in range(1, 6):
            np.add.at(counts, (ids[gap:], ids[:-gap]), 1)
    weights = [stored(zipf, word) for word in zipf.entries]
    return {
        "dense": np.array([zipf.vector(word, normalize=False).vector for word in zipf.entries]),
        "sparse": np.array([[row.get(word, 0) for word in zipf.entries] for row in weights]),
        "counts": counts + counts.T,
    }


@pytest.fixture(scope="module")
def gensim(zipf, rows):
    vectors = KeyedVectors(20)
    vectors.add_vectors(zipf.entries, rows["dense"])
    return vectors


def assert_same(listed, expected, tolerance=2e-6):
    assert [entry.word for entry in listed] == [word for word, _ in expected]
    scores = [score for _, score in expected]
    assert [entry.score for entry in listed] == pytest.approx(scores, rel=1e-5, abs=tolerance)


@pytest.mark.parametrize(
    ("space", "metric"),
    [*(("dense", metric) for metric in list(ORACLES)[:5]), *(("sparse", m) for m in ORACLES)],
)
@pytest.mark.parametrize(
    ("word", "k", "min_count"), [(0, 10, None), (299, 60, None), (200, 30, 90)]
)
def test_neighbors_equal_brute_force(zipf, rows, monkeypatch, space, metric, word, k, min_count):
    monkeypatch.setattr(sparse, "CACHED_CELLS", 2000)
    matrix = rows["counts" if metric in ("kl", "js") else space]
    scores, sign = ORACLES[metric](matrix[word], matrix), -1 if metric in ("cosine", "dot") else 1
    counts = zipf.stored.vocabulary.counts
    expected = [
        (zipf.entries[i], scores[i])
        for i in np.argsort(sign * scores, kind="stable")
        if i != word and counts[i] >= (min_count or 0) and np.isfinite(scores[i])
    ]
    options = {"metric": metric, "space": space, "r": 3.5 if metric == "minkowski" else None}
    answer = zipf.similar(zipf.entries[word], k, min_count=min_count, **options)
    assert_same(answer.neighbors, expected[:k])
    assert bool(answer.reason) == (not expected)
    for other in answer.neighbors[:2]:
        pair = zipf.similarity(answer.word, other.word, **options)
        assert pair.score == pytest.approx(other.score, abs=2e-6)
        assert other.count == counts[zipf.ids[other.word]]


@pytest.mark.parametrize("k", [1, 40, 41, 10_000])
def test_neighbors_equal_gensims(zipf, gensim, k):
    word = zipf.entries[7]
    assert_same(zipf.similar(word, k).neighbors, gensim.most_similar(word, topn=k))


@pytest.mark.parametrize("place", [5, 70])
def test_a_score_that_was_shown_is_a_bound_that_includes_it(zipf, place):
    for metric, bound in {"cosine": "min_score", "euclidean": "max_distance"}.items():
        every = zipf.similar(zipf.entries[3], 100, metric=metric).neighbors
        within = zipf.similar(zipf.entries[3], 100, metric=metric, **{bound: every[place].score})
        assert within.neighbors == every[: place + 1]


def test_candidates_are_scored_however_far(zipf, gensim):
    word = zipf.entries[0]
    farthest = gensim.most_similar(word, topn=1000)[-3:]
    a, b, c = (other for other, _ in farthest)
    answer = zipf.similar(word, candidates=[f"{c}, {a.upper()}", b, b, word, "zebra"])
    assert_same(answer.neighbors, farthest)
    assert answer.unknown_candidates == ["zebra"]
    assert zipf.similar(word, candidates=[]).neighbors == []


def test_a_candidate_may_hold_a_comma(tmp_path):
    space = imported(tmp_path, np.eye(4) + 1, ["many", "1,000", "1", "000"])
    assert list(scored(space.similar("many", candidates=["1,000"]).neighbors)) == ["1,000"]


@pytest.mark.parametrize("ids", [(0, 1, 2), (50, 9, 250), (4, 4, 8)])
def test_analogies_equal_gensims_and_the_formulas(zipf, gensim, rows, ids):
    a, b, c = words = [zipf.entries[i] for i in ids]
    theirs = [word for word, _ in gensim.most_similar([b, c], [a])]
    assert list(scored(zipf.analogy(*words).answers)) == theirs
    for space in ("dense", "sparse"):
        cosines = np.array([ORACLES["cosine"](rows[space][i], rows[space]) for i in ids])
        to_a, to_b, to_c = (cosines + 1) / 2 if space == "dense" else cosines
        formulas = {
            "add": cosines[1] - cosines[0] + cosines[2],
            "mul": to_b * to_c / (to_a + 0.001),
        }
        for method, scores in formulas.items():
            best = [(zipf.entries[i], scores[i]) for i in np.argsort(-scores) if i not in ids]
            assert_same(zipf.analogy(*words, 15, method=method, space=space).answers, best[:15])


def test_zero_vectors_are_never_answers(tmp_path):
    vectors = [[1, 0], [-1, 0.1], [-1, 0.5], [-1, -0.7], [0, 0], [0, 0]]
    space = imported(tmp_path, vectors)
    for metric in list(ORACLES)[:5]:
        assert scored(space.similar("w0", 50, metric=metric).neighbors).keys() == {"w1", "w2", "w3"}
    for method in ("add", "mul"):
        assert list(scored(space.analogy("w1", "w0", "w2", 1, method=method).answers)) == ["w3"]
    answers = [space.similar("w5"), space.similarity("w0", "w5"), space.analogy("w0", "w5", "w1")]
    assert (answers[0].neighbors, answers[1].score, answers[2].answers) == ([], None, [])
    assert all("'w5' has a zero vector" in answer.reason for answer in answers)
    assert space.vector("w5").vector == [0, 0]


def test_a_word_without_contexts_in_the_sparse_space(build_text):
    space = build_text("a cat sat\nthe dog sat\nalone", dim="none")
    for metric in ORACLES:
        assert "alone" not in scored(space.similar("cat", metric=metric).neighbors)
        assert "zero vector" in space.similar("alone", metric=metric).reason
    assert space.similarity("alone", "alone", metric="js").score is None
    assert (space.explain("alone", "cat").score, stored(space, "alone")) == (None, {})
    assert space.collocates("alone").collocates == []


def test_no_cosine_passes_one_and_ties_go_to_the_commoner_word(tmp_path):
    space = imported(tmp_path, np.tile(np.random.default_rng(0).random(300), (60, 1)))
    for k in (10, 50):
        found = space.similar("w55", k).neighbors
        assert [(n.word, n.score) for n in found] == [(f"w{i}", 1) for i in range(k)]


def test_distances_between_long_and_near_vectors(tmp_path):
    space = imported(tmp_path, 1000 + np.random.default_rng(0).normal(0, 0.05, (200, 30)))
    matrix = space.dense.unit * space.dense.lengths[:, None].astype(float)
    distances = cdist(matrix[:1], matrix)[0]
    expected = [(f"w{i}", distances[i]) for i in np.argsort(distances)[1:6]]
    assert_same(space.similar("w0", 5, metric="euclidean").neighbors, expected)


def test_an_approximate_index_is_used_and_never_comes_back_short(tmp_path, monkeypatch):
    monkeypatch.setattr(indexing, "EXACT_UP_TO", 100)
    monkeypatch.setattr(dense, "EXACT_UP_TO", 100)
    chance = np.random.default_rng(0)
    centres = chance.normal(size=(40, 24))
    space = imported(tmp_path, centres[np.arange(3000) % 40] + chance.normal(0, 0.3, (3000, 24)))
    assert isinstance(space.stored.index, faiss.IndexIVF)
    questions = [[f"w{i}" for i in ids] for ids in chance.choice(3000, (40, 3))]

    def answers():
        return [
            scored(space.analogy(*words, method=method).answers).keys()
            for words in questions
            for method in ("add", "mul")
        ]

    probed, usual = answers(), space.stored.index.nprobe
    assert usual < space.stored.index.nlist
    space.stored.index.nprobe = 1
    assert answers() != probed
    assert len(space.similar("w0", 2500).neighbors) == 2500
    assert len(space.analogy("w0", "w1", "w2", 2500, method="mul").answers) == 2500
    space.stored.index.nprobe = usual
    among = dense.Dense(space, None).search_index(space.dense.unit[2999], 10, limit=1000)
    assert set(among) == set(np.argsort(-space.dense.unit[:1000] @ space.dense.unit[2999])[:10])
    space.stored.index = None
    found = [len(a & b) for a, b in zip(probed, answers(), strict=True)]
    assert min(np.mean(found[::2]), np.mean(found[1::2])) >= 9.8


def test_vectors_read_back_exactly_and_print_short(tmp_path, zipf):
    assert imported(tmp_path, [[0.6, 0.8], [1, 0]]).vector("w0").vector == [0.6, 0.8]
    word = zipf.entries[9]
    assert (np.float32(zipf.vector(word).vector) == zipf.dense.unit[9]).all()
    weights = list(zipf.vector(word, space="sparse").contexts.values())
    assert np.linalg.norm(weights) == pytest.approx(1)
    assert weights == sorted(weights, reverse=True)
    assert list(zipf.vector(word, space="sparse", k=3).contexts.values()) == weights[:3]


@given(st.floats(width=32, allow_nan=False, allow_infinity=False))
def test_any_float32_survives_printing(value):
    assert np.float32(rounding.lossless(np.array([value]))[0]) == np.float32(value)


def test_a_typo_is_inferred_only_on_request(space):
    with pytest.raises(UnknownWord, match="lemonade"):
        space.similar("lemonades")
    answer = space.similar("Lemonades", 300, infer=True, forms="all")
    assert (answer.word, answer.inferred) == ("lemonades", True)
    cosines = space.dense.unit @ space.vector("lemonades", infer=True).vector
    assert [n.score for n in answer.neighbors] == pytest.approx(sorted(cosines)[::-1], abs=1e-5)
    assert space.similarity("tea", "lemonades", infer=True).inferred
    assert space.analogy("cat", "dog", "lemonades", infer=True).inferred
    assert not space.similar("lemonade", infer=True).inferred
    with pytest.raises(UnknownWord):
        space.similar("ქართული", infer=True)
    with pytest.raises(Unanswerable, match="space=dense"):
        space.similar("lemonades", infer=True, space="sparse")


def test_imported_vectors_say_that_they_have_no_counts(tmp_path):
    space = imported(tmp_path, np.eye(3) + 1)
    assert space.similar("w0").neighbors[0].count is space.words().words[0].count is None
    for ask in (
        lambda: space.similar("w0", min_count=2),
        lambda: space.similarity("w0", "w1", metric="kl"),
        lambda: space.vector("w0", space="sparse"),
        lambda: space.pmi("w0", "w1"),
        lambda: space.explain("w0", "w1"),
        lambda: space.collocates("w0"),
        space.collocations,
    ):
        with pytest.raises(Unanswerable, match=r"imported vectors.*no counts"):
            ask()


@pytest.mark.parametrize(
    ("wrong", "remedy"),
    [
        ({"k": 0}, "at least 1"),
        ({"metric": "jaccard"}, "cosine, dot"),
        ({"min_score": float("inf")}, "finite"),
        ({"max_distance": 1}, "use min_score"),
        ({"metric": "euclidean", "min_score": 1}, "use max_distance"),
        ({"r": 3}, "metric=minkowski"),
    ],
)
def test_wrong_arguments_name_their_remedy(space, wrong, remedy):
    with pytest.raises(InputError, match=remedy):
        space.similar("cat", **wrong)


def test_words_by_prefix(space):
    counts = dict(zip(space.entries, space.stored.vocabulary.counts, strict=True))
    expected = sorted((word for word in counts if word[0] == "c"), key=lambda w: (-counts[w], w))
    answer = space.words(" C", 3, offset=1)
    assert [(e.word, e.count) for e in answer.words] == [(w, counts[w]) for w in expected[1:4]]
    assert answer.total == len(expected)
    assert [entry.word for entry in space.words(k=2).words] == space.entries[:2]
    assert space.words("zz").words == []


def test_what_was_remembered_is_freed_with_the_model(models):
    space = wordkin.load("themes", models)
    space.collocations()
    space.similar("cat", exclude_variants=True)
    held = weakref.ref(space.stored)
    del space
    gc.collect()
    assert held() is None
