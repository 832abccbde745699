"""The questions that gensim's KeyedVectors answers, with gensim as the oracle."""

import numpy as np
import pytest
from gensim.models import KeyedVectors

from tests.query.worked import imported, scored
from tests.serving import client
from wordkin.errors import InputError, LimitExceeded, UnknownWord


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    random = np.random.default_rng(0)
    vectors = (random.normal(size=(200, 12)) * random.uniform(1, 3, (200, 1))).astype("f")
    oracle = KeyedVectors(12)
    oracle.add_vectors([f"w{n}" for n in range(200)], vectors)
    return imported(tmp_path_factory.mktemp("sets"), vectors), oracle


@pytest.mark.parametrize(
    ("positive", "negative"), [(["w1", "w2"], ["w3"]), (["w1", "w9", "w4"], []), ([], ["w5"])]
)
def test_neighbours_of_a_sum(both, positive, negative):
    space, oracle = both
    found = scored(space.similar(positive=positive, negative=negative).neighbors)
    assert found == pytest.approx(dict(oracle.most_similar(positive, negative)), abs=1e-5)


def test_neighbours_of_a_vector(both):
    space, oracle = both
    vector = np.arange(12, dtype="f")
    found = scored(space.similar(vector=vector).neighbors)
    assert found == pytest.approx(dict(oracle.similar_by_vector(vector)), abs=1e-5)


def test_two_sets_and_their_matrix(both):
    space, oracle = both
    a, b = ["w1", "w2"], ["w3", "w4", "w1"]
    found = space.set_similarity(a, b)
    assert found.score == pytest.approx(oracle.n_similarity(a, b), abs=1e-5)
    expected = [[oracle.similarity(x, y) for y in b] for x in a]
    np.testing.assert_allclose(found.matrix, expected, atol=1e-5)
    assert np.shape(space.set_similarity(b).matrix) == (3, 3)


@pytest.mark.parametrize("first", range(0, 40, 8))
def test_the_odd_one_out(both, first):
    space, oracle = both
    words = [f"w{n}" for n in range(first, first + 5)]
    assert space.odd_one_out(words).word == oracle.doesnt_match(words)


def test_a_term_is_composed_of_its_words_only_on_request(space):
    with pytest.raises(UnknownWord, match="infer=words"):
        space.similar("furry cat")
    found = space.similar("the furry Cat", 3, infer=True)
    assert (found.inferred, found.composed_of) == (True, ["the", "furry", "cat"])
    assert not {"furry", "cat"} & set(scored(found.neighbors))
    assert space.similarity("violin cello", "harp", infer=True).score > 0.8
    assert space.analogy("tame cat", "dog", "tea", infer=True).composed_of == ["tame", "cat"]


@pytest.mark.parametrize(
    ("asked", "error", "remedy"),
    [
        ({}, InputError, "give word, positive or vector"),
        ({"word": "cat", "vector": [1.0] * 16}, InputError, "not both"),
        ({"vector": [1.0, 2.0]}, InputError, "2 numbers.* 16 dimensions"),
        ({"vector": [0.0] * 16}, InputError, "must not be zero"),
        ({"vector": [float("nan")] * 16}, InputError, "must not be zero"),
        ({"positive": ["cat"], "negative": ["cat"]}, InputError, "cancel out"),
        ({"positive": ["cat"], "space": "sparse"}, InputError, "dense"),
        ({"positive": ["cat"] * 1001}, LimitExceeded, "1,000"),
        ({"positive": ["cat", "dgo"]}, UnknownWord, "dog"),
    ],
)
def test_a_wrong_question_names_its_remedy(space, asked, error, remedy):
    with pytest.raises(error, match=remedy):
        space.similar(**asked)


@pytest.fixture(scope="module")
def http(models):
    with client(models) as http:
        yield http


def test_the_routes_give_pythons_answers(http, space):
    vector = space.vector("cat").vector
    for url, expected in {
        "/similar?positive=cat,dog&negative=tea": space.similar(
            positive=["cat", "dog"], negative=["tea"]
        ),
        f"/similar?vector={','.join(map(str, vector))}": space.similar(vector=vector),
        "/similarity/sets?a=cat&a=dog&b=tea": space.set_similarity(["cat", "dog"], ["tea"]),
        "/odd-one-out?words=cat,tea,dog": space.odd_one_out(["cat", "tea", "dog"]),
    }.items():
        assert http.get(url).json() == expected.model_dump()
    batch = http.post("/similar", json={"items": [{"vector": vector, "k": 1}]}).json()
    assert batch["results"][0]["neighbors"][0]["word"] == "cat"
    assert http.get("/odd-one-out?words=cat,tea,dog").json()["word"] == "tea"
