import shutil

import pytest

from tests.reuse_texts import ASSIGNMENT, BEES, BREAD, READING
from tests.serving import server
from wordkin.errors import InputError, Unanswerable


@pytest.fixture(scope="module")
def http(models, tmp_path_factory):
    own = shutil.copytree(models, tmp_path_factory.mktemp("reuse") / "models")
    with server(own, max_text=2000, max_batch=5, write_keys="writer") as running:
        yield running.http


def test_reuse(http, space):
    essay = f"😀 {ASSIGNMENT} {BREAD}\r\n{BEES}"
    sources = [f"{ASSIGNMENT} {READING}", {"id": "bees", "text": BEES}]
    found = http.post("/reuse", json={"text": essay, "sources": sources, "ignore": [ASSIGNMENT]})
    (passage,) = found.json()["passages"]
    assert found.json()["model"] == space.label
    assert essay[passage["start"] : passage["end"]] == BEES
    assert (passage["source"], passage["source_id"], passage["kind"]) == (1, "bees", "verbatim")


def test_batch(http):
    texts = [{"id": "a", "text": f"{BREAD} {BEES}"}, {"id": "b", "text": BEES}, READING]
    found = http.post("/reuse/batch", json={"texts": texts, "sources": [READING]}).json()
    pairs = [(pair["text_id"], pair["source_id"], pair["source_in"]) for pair in found["pairs"]]
    assert pairs == [(None, None, "sources"), ("b", "a", "texts")]


def test_one_authors_texts_are_not_paired(http):
    texts = [{"text": BEES, "author": "ada"}, {"text": BEES, "author": "ada"}]
    assert http.post("/reuse/batch", json={"texts": texts}).json()["pairs"] == []
    texts[1]["author"] = "bo"
    assert http.post("/reuse/batch", json={"texts": texts}).json()["pairs_found"] == 1


@pytest.mark.parametrize("path", ["/reuse", "/reuse/batch"])
def test_the_published_examples_find_reuse(http, path):
    document = http.get("/openapi.json").json()
    schema = document["paths"][path]["post"]["requestBody"]["content"]["application/json"]["schema"]
    (example,) = document["components"]["schemas"][schema["$ref"].split("/")[-1]]["examples"]
    assert '"reworded"' in http.post(path, json=example).text


@pytest.mark.parametrize(
    ("path", "body", "code"),
    [
        ("/reuse", {"text": "a" * 2001, "sources": []}, "limit_exceeded"),
        ("/reuse", {"text": "a", "sources": [], "ignore": "a" * 2001}, "limit_exceeded"),
        ("/reuse/batch", {"texts": ["a"] * 6}, "limit_exceeded"),
        ("/reuse/batch", {"texts": ["a"], "model": "absent"}, "unknown_model"),
        ("/reuse", {"text": "a"}, InputError.code),
        ("/reuse", {"text": "a", "archive": True}, Unanswerable.code),
        ("/reuse/batch?archive=true", {"texts": ["a"]}, Unanswerable.code),
    ],
)
def test_refusals(http, path, body, code):
    assert http.post(path, json=body).json()["code"] == code


def test_storing_takes_a_write_key_and_catches_the_next_copy(http):
    def hand_in(id, key):
        body = {"text": {"id": id, "text": BEES}, "store": True}
        return http.post("/reuse", json=body, headers={"Authorization": f"Bearer {key}"})

    assert hand_in("eve", "guess").status_code in (401, 403)
    assert hand_in("ada", "writer").json()["score"] == 0
    assert [source["id"] for source in hand_in("bo", "writer").json()["sources"]] == ["ada"]
