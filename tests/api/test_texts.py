"""/compare, /rank, /expand, /v1/rerank and /v1/embeddings, on a real server."""

import base64

import cohere
import numpy as np
import openai
import pytest

from tests.corpora import themed_text
from tests.serving import server
from wordkin.query.ranking.rank import rank
from wordkin.query.texts.compare import compare
from wordkin.query.texts.embeddings import embed
from wordkin.query.thesaurus.expand import expand

SENTENCES = themed_text(30).splitlines()


@pytest.fixture(scope="module")
def running(models):
    with server(models, max_batch=500) as running:
        yield running


@pytest.fixture(scope="module")
def embeddings(running):
    with openai.OpenAI(
        base_url=f"{running.url}/v1",
        api_key="none",
        max_retries=0,
        http_client=openai.DefaultHttpxClient(trust_env=False),
    ) as client:
        yield client.embeddings


def vectors_of(embeddings, texts, **options):
    answer = embeddings.create(model="themes", input=texts, **options)
    assert [item.index for item in answer.data] == list(range(len(answer.data)))
    return np.array([item.embedding for item in answer.data], np.float32)


@pytest.mark.parametrize(
    ("question", "body"),
    [
        (compare, {"a": "She fed the cat.", "b": {"id": "b", "text": "He fed a dog."}}),
        (compare, {"a": " ".join(SENTENCES[:90]), "b": " ".join(SENTENCES[90:]), "digits": True}),
        (rank, {"query": "a cat", "passages": ["tea", {"id": 7, "text": "dog"}, ""], "k": 2}),
        (rank, {"query": "Who fed the cat?", "passages": SENTENCES, "consensus": True}),
        (rank, {"query": "cat", "passages": []}),
        (expand, {"query": "the furry cat", "k": 3, "min_score": 0.2, "min_count": 10}),
    ],
)
def test_small_and_large_requests_get_the_librarys_answer(running, space, question, body):
    answer = running.http.post(f"/{question.__name__}", json={"model": "themes", **body})
    assert answer.json() == question(space, **body).model_dump()


@pytest.mark.parametrize(
    ("route", "body", "code", "detail"),
    [
        ("/compare", {"a": "cat"}, "invalid_input", "b: Field required"),
        ("/compare", {"a": "cat", "b": "cat " * 50_001}, "limit_exceeded", "200,000 characters"),
        ("/rank", {"query": "cat", "passages": "cat"}, "invalid_input", "passages"),
        ("/rank", {"query": "cat", "passages": ["cat"] * 501}, "limit_exceeded", "MAX_BATCH"),
        ("/expand", {"query": "cat", "k": 0}, "invalid_input", "k"),
    ],
)
def test_refusals(running, route, body, code, detail):
    answer = running.http.post(route, json=body)
    assert (answer.status_code, answer.json()["code"]) == (422, code)
    assert detail in answer.json()["detail"]


@pytest.mark.parametrize("route", ["/v1/rerank", "/v2/rerank"])
@pytest.mark.parametrize("texts", [SENTENCES[8:13], SENTENCES], ids=["small", "large"])
def test_rerank_is_rank_in_another_shape(running, space, route, texts):
    body = {"model": "themes", "query": "a noisy van", "documents": texts, "top_n": 3}
    answer = running.http.post(route, json=body).json()
    assert answer["results"] == [
        {
            "index": best.index,
            "relevance_score": best.score,
            "document": {"text": texts[best.index]},
        }
        for best in rank(space, "a noisy van", texts, k=3).results
    ]
    assert answer["usage"]["total_tokens"] == 3 + len(" ".join(texts).split())


def test_rerank_reads_the_fields_that_it_is_told_to(running):
    documents = [{"title": "Tea", "text": "cat", "year": 1990}, {"title": "Cat"}]

    def rerank(**options):
        body = {"query": "cat", "documents": documents, **options}
        return running.http.post("/v1/rerank", json=body).json()

    results = rerank(rank_fields=["title"], return_documents=False, max_chunks_per_doc=5)["results"]
    assert [(result["index"], "document" in result) for result in results] == [(1, 0), (0, 0)]
    assert "Document 1 has no text" in rerank()["detail"]


def test_coheres_clients(running):
    options = {"base_url": running.url, "api_key": "none", "httpx_client": running.http}
    first, second = cohere.Client(**options), cohere.ClientV2(**options)
    asked = {"model": "themes", "query": "Who fed the cat?"}
    documents = [{"text": "Hugo fed the cat.", "url": "/hugo"}] * 13
    (alone,) = first.rerank(**asked, documents=documents[:1], return_documents=True).results
    assert (alone.document.text, alone.document.url) == ("Hugo fed the cat.", "/hugo")
    among = first.rerank(**asked, documents=documents)
    assert {result.relevance_score for result in among.results} == {alone.relevance_score}
    assert among.id and among.meta.billed_units.search_units == 1

    text, spans = (
        "She drank tea. Hugo fed the cat. The cat slept.",
        {"mode": "enabled", "max_spans": 1},
    )
    answer = second.rerank(**asked, documents=[text], relevant_spans=spans, priority=1)
    assert [text[s.start : s.end] for s in answer.results[0].relevant_spans] == [
        "Hugo fed the cat."
    ]
    assert answer.meta.api_version.version == "2"
    with pytest.raises(cohere.NotFoundError) as refusal:
        second.rerank(model="rerank-v3.5", query="cat", documents=["cat"])
    assert "rerank-v3.5" in refusal.value.body["message"]


def test_rerank_returns_a_text_that_was_cut_within_an_emoji(running):
    body = '{"query": "cat", "documents": ["cat \\ud83d"]}'
    (result,) = running.http.post("/v1/rerank", content=body).json()["results"]
    assert result["document"]["text"].startswith("cat ")


@pytest.mark.parametrize("texts", [SENTENCES[:2], SENTENCES], ids=["small", "large"])
def test_openais_client_gets_the_same_vectors_in_every_encoding(embeddings, space, texts):
    expected = embed(space, texts).vectors
    assert np.array_equal(vectors_of(embeddings, texts), expected)  # the client asks for base64
    assert np.array_equal(vectors_of(embeddings, texts, encoding_format="float"), expected)
    packed = embeddings.create(model="themes", input=texts, encoding_format="base64").data
    assert [base64.b64decode(item.embedding) for item in packed] == [
        vector.astype("<f4").tobytes() for vector in expected
    ]


def test_the_answer_names_the_version_and_counts_tokens(embeddings, space):
    answer = embeddings.create(model="themes", input="She fed Zorblax.", user="someone")
    assert (answer.object, answer.model, len(answer.data)) == ("list", space.label, 1)
    assert (answer.usage.prompt_tokens, answer.usage.total_tokens) == (3, 3)


def test_texts_of_one_theme_lie_close(embeddings):
    cat, dog, tea = vectors_of(embeddings, ["the furry cat", "a hungry dog", "the hot tea"])
    assert cat @ dog > 0.7 > 0.3 > cat @ tea


def test_unknown_words_meet_themselves_in_any_request(embeddings):
    (alone,) = vectors_of(embeddings, ["the Zorblax"])
    other, same = vectors_of(embeddings, ["the Quentish", "zorblax"])
    assert alone @ same > 0.99 > 0.6 > alone @ other


@pytest.mark.parametrize("dimensions", [16, 5])
def test_every_vector_has_length_one(embeddings, dimensions):
    vectors = vectors_of(embeddings, ["", "?!", "404", "the", "cat"], dimensions=dimensions)
    assert vectors.shape == (5, dimensions)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(np.ones(5))


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ({"input": [[9906, 1917]]}, 422, "check_embedding_ctx_length=False"),
        ({"input": [9906, 1917]}, 422, "token ids"),
        ({"input": []}, 422, "at least one text"),
        ({"dimensions": 17}, 422, "has 16 dimensions"),
        ({"model": "text-embedding-3-small"}, 404, "themes"),
    ],
)
def test_openais_client_can_read_the_errors(embeddings, options, status, message):
    with pytest.raises(openai.APIStatusError) as raised:
        embeddings.create(**{"model": "themes", "input": "cat", **options})
    assert raised.value.status_code == status
    assert message in raised.value.body["message"]
