"""The word and document routes of a real server give what the Python methods give."""

import inspect
import shutil

import pytest

import wordkin
from tests.serving import server

QUESTIONS = [
    ("/similar", "similar", {"word": "Cat"}),
    ("/similar", "similar", {"word": "cat", "k": 50, "min_count": 30, "exclude_variants": True}),
    ("/similar", "similar", {"word": "cat", "candidates": ["dog", "bus,tea", "gnu"]}),
    ("/similar", "similar", {"word": "cat", "candidates": ["dog,bus"]}),
    ("/similar", "similar", {"word": "cat", "metric": "js", "space": "sparse", "max_distance": 1}),
    ("/similar", "similar", {"word": "lemonades", "infer": True}),
    ("/similarity", "similarity", {"a": "cat", "b": "dog", "metric": "minkowski", "r": 3}),
    ("/similarity", "similarity", {"a": "cat", "b": "bus", "metric": "kl", "space": "sparse"}),
    ("/vector", "vector", {"word": "cat"}),
    ("/vector", "vector", {"word": "cat", "space": "sparse", "normalize": False}),
    ("/analogy", "analogy", {"a": "cat", "b": "fed", "c": "tea", "method": "mul"}),
    ("/words", "words", {"prefix": "c", "k": 3}),
    ("/pmi", "pmi", {"word": "cat", "context": "bus"}),
    ("/pmi", "pmi", {"word": "the", "context": "hot", "scope": "adjacent", "add_k": 0.5}),
    ("/explain", "explain", {"a": "cat", "b": "dog"}),
    ("/collocates", "collocates", {"word": "cat", "side": "left", "association": "npmi"}),
    ("/collocations", "collocations", {"association": "log-likelihood"}),
    ("/documents/similar", "similar_documents", {"id": "2", "k": 3}),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory, models, corpus):
    folder = shutil.copytree(models, tmp_path_factory.mktemp("served") / "models")
    wordkin.build(corpus, "lsa", folder, recipe="lsa", dim=8)
    return folder


@pytest.fixture(scope="module")
def http(folder):
    with server(folder, default_model="themes", max_k=100, max_batch=20) as running:
        yield running.http


@pytest.mark.parametrize(("path", "method", "asked"), QUESTIONS)
def test_get_and_post_answer_as_python_does(http, folder, path, method, asked):
    model = "lsa" if "documents" in path else "themes"
    space = wordkin.load(model, folder)
    if "id" in asked:
        asked = {**asked, "id": space.stored.documents.ids[2]}
    expected = getattr(space, method)(**asked).model_dump(mode="json")
    assert http.get(path, params={**asked, "model": model}).json() == expected
    batch = http.post(path, json={"items": [asked, asked], "model": model}).json()
    assert batch == {"model": space.label, "results": [expected, expected]}


def test_searching_documents(http, folder):
    expected = wordkin.load("lsa", folder).search_documents("a rusty truck", 3)
    found = http.post("/documents/search?model=lsa", json={"query": "a rusty truck", "k": 3})
    assert found.json() == expected.model_dump(mode="json")


def test_a_batch_keeps_its_order_and_each_items_problem(http):
    items = [{"word": "cat"}, {"word": "caat"}, {"word": "dog", "metric": "kl"}, {"word": "tea"}]
    results = http.post("/similar", json={"items": items}).json()["results"]
    outcomes = [result.get("code") or result["word"] for result in results]
    assert outcomes == ["cat", "unknown_word", "unanswerable", "tea"]
    assert http.post("/similar", json={"items": []}).json()["results"] == []


@pytest.mark.parametrize(
    ("url", "status", "code", "advice"),
    [
        ("/similar?word=caat", 404, "unknown_word", "cat"),
        ("/similar", 422, "invalid_input", "word"),
        ("/similar?word=cat&k=0", 422, "invalid_input", "k"),
        ("/similar?word=cat&k=101", 422, "limit_exceeded", "WORDKIN_MAX_K"),
        ("/similar?word=cat&min_score=nan", 422, "invalid_input", "finite"),
        (f"/similar?word={'a' * 2000}", 422, "limit_exceeded", "WORDKIN_MAX_WORD"),
        (f"/similar?word=cat&candidates={'dog,' * 30}", 422, "limit_exceeded", "MAX_BATCH"),
        ("/similarity?a=cat&b=dog&metric=kl", 422, "unanswerable", "space=sparse"),
        ("/pmi?word=cat&context=dog&add_k=inf", 422, "invalid_input", "add_k"),
        ("/collocates?word=cat&side=left&relation=obj", 422, "invalid_input", "not both"),
        ("/documents/similar?id=1", 422, "unanswerable", "--recipe lsa"),
        ("/documents/similar?id=nowhere&model=lsa", 404, "unknown_document", "ids include"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_refusals(http, url, status, code, advice):
    response = http.get(url)
    assert (response.status_code, response.json()["code"]) == (status, code)
    assert advice in response.json()["detail"]


def test_a_batch_is_checked_whole(http):
    for items, advice in [
        ([{"word": "cat", "topn": 3}], "topn"),
        ([{"word": "cat", "k": 101}], "WORDKIN_MAX_K"),
        ([{"word": "cat"}] * 21, "WORDKIN_MAX_BATCH"),
    ]:
        response = http.post("/similar", json={"items": items})
        assert response.status_code == 422
        assert advice in response.json()["detail"]


def test_the_openapi_document_has_each_methods_parameters_and_defaults(http, space):
    paths = http.get("/openapi.json").json()["paths"]
    for path, method in {(path, method) for path, method, _ in QUESTIONS}:
        taken = inspect.signature(getattr(space, method)).parameters.values()
        expected = {p.name: None if p.default is p.empty else p.default for p in taken}
        listed = paths[path]["get"]["parameters"]
        assert {p["name"]: p["schema"].get("default") for p in listed} == expected | {"model": None}
        assert all(p["examples"] for p in listed if p["required"])
        assert paths[path]["post"]["requestBody"]["content"]["application/json"]["schema"][
            "examples"
        ]
