"""Errors, limits, keys, logs and metrics: what holds for every route."""

import json
import re

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from prometheus_client.parser import text_string_to_metric_families

from tests.serving import client
from wordkin.api import handling
from wordkin.api.http import fast_get
from wordkin.api.routes import words
from wordkin.api.settings import Settings, read_settings
from wordkin.errors import InputError

ONE_WORD = '{"items": [{"word": "cat"}]}'
OPEN_PATHS = {"/health", "/ready", "/metrics"}


@pytest.fixture(scope="module")
def http(models):
    limits = {"max_body": "2KB", "max_batch": 4, "max_k": 20, "max_text": 50, "max_word": 10}
    with client(models, max_results=60, **limits) as http:
        yield http


def problem(response, status):
    assert response.status_code == response.json()["status"] == status
    assert response.headers["content-type"] == "application/problem+json"
    assert response.headers["x-request-id"]
    return response.json()


def test_the_frameworks_refusals_are_problem_documents(http):
    assert problem(http.get("/nowhere"), 404)["code"] == "not_found"
    assert problem(http.post("/nowhere", content="{"), 404)["code"] == "not_found"
    assert problem(http.put("/similar"), 405)["code"] == "method_not_allowed"
    assert http.put("/similar").headers["allow"] == "GET, POST"
    assert "query.word" in problem(http.get("/vector"), 422)["detail"]
    assert "give word" in problem(http.get("/similar"), 422)["detail"]
    assert "query.k" in problem(http.get("/similar?word=cat&k=many"), 422)["detail"]
    assert "cat" in problem(http.get("/similar?word=catt"), 404)["suggestions"]


@pytest.mark.parametrize("kind", [None, "application/x-www-form-urlencoded", "text/plain"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_a_body_is_json_whatever_it_is_called(http, kind, mark):
    headers = {"content-type": kind} if kind else {}
    answer = http.post("/similar", content=mark + ONE_WORD, headers=headers)
    assert answer.json()["results"] == [http.get("/similar?word=cat").json()]


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"word=cat",
        b'{"items": [{"word": "\xed\xa0\x80"}]}',
        b'{"items": [{"word": "caf\xe9"}]}',
        b'{"items": [{"word": "cat", "min_score": NaN}]}',
        b'{"items": [{"word": "cat", "min_score": 1e999}]}',
        b"[" * 1500,
    ],
)
def test_a_malformed_body_is_refused(http, body):
    assert problem(http.post("/similar", content=body), 422)["code"] == "invalid_input"


def test_the_body_limit_holds_with_or_without_a_declared_length(http):
    assert http.post("/similar", content=ONE_WORD.ljust(2000)).status_code == 200
    large = ONE_WORD.ljust(2001).encode()
    for content in (large, iter([large[:1000], large[1000:]])):
        assert "WORDKIN_MAX_BODY" in problem(http.post("/similar", content=content), 413)["detail"]
    embeddings = http.post("/v1/embeddings", content=large)
    assert (embeddings.status_code, embeddings.json()["error"]["code"]) == (413, "limit_exceeded")


@pytest.mark.parametrize(
    ("path", "body", "setting"),
    [
        ("/similar", {"items": [{"word": "cat", "k": 21}]}, "MAX_K"),
        ("/similar", {"items": [{"word": "cat"}] * 5}, "MAX_BATCH"),
        ("/similar", {"items": [{"word": "cat", "k": 16}] * 4}, "MAX_RESULTS"),
        ("/similar", {"items": [{"word": "c" * 11}]}, "MAX_WORD"),
        ("/compare", {"a": "cat", "b": "c" * 51}, "MAX_TEXT"),
        ("/reuse", {"text": "cat", "sources": [{"id": "a", "text": "c" * 51}]}, "MAX_TEXT"),
    ],
)
def test_a_refusal_names_its_limit(http, path, body, setting):
    assert f"WORDKIN_{setting}" in problem(http.post(path, json=body), 422)["detail"]


def test_a_request_at_the_limits_passes(http):
    answer = http.post("/similar", json={"items": [{"word": "cat", "k": 15}] * 4})
    assert [len(result["neighbors"]) for result in answer.json()["results"]] == [15] * 4


def test_the_default_limits_admit_ten_times_a_large_class_of_essays():
    limits, essay, source = Settings(), len("example ") * 1_500, len("example ") * 50_000
    assert limits.max_body > 10 * 300 * essay
    assert limits.max_batch > 10 * 300
    assert limits.max_text > 10 * source


def test_the_query_and_the_body_must_agree_on_the_model(http):
    answer = http.post("/similar?model=themes", json={"model": "other", "items": []})
    assert "different models" in problem(answer, 422)["detail"]


@pytest.mark.parametrize(
    "query",
    [
        "word=cat",
        "word=+Cat%20&k=3&forms=all&model=themes",
        "word=cat&k=2.0&infer=yes&model=",
        "model=themes&&k=3&word=Cat",
        "word=cat&k=0",
        "word=cat&k=",
        "word=cat&min_score=nan",
        "word=cat&metric=nearness",
        "word=",
    ],
)
def test_the_fast_get_path_answers_as_fastapi_does(http, query):
    plain = FastAPI()
    plain.include_router(words.router)
    plain.state.service = http.app.state.service
    expected, answer = TestClient(plain).get(f"/similar?{query}"), http.get(f"/similar?{query}")
    assert answer.status_code == expected.status_code
    if answer.is_success:
        assert answer.content == expected.content
    else:
        assert answer.json()["code"] == "invalid_input"


@pytest.mark.parametrize(
    ("url", "advice"),
    [
        ("/similar?word=cat&topn=3", "no query parameter 'topn'. Did you mean k?"),
        ("/similar?word=cat&minscore=", "Did you mean min_score?"),
        ("/similar?wrod=cat", "Did you mean word?"),
        ("/similarity?w1=cat&b=dog", "Did you mean a?"),
        ("/vector?word=cat&request=x", "It takes: word, "),
        ("/similar?word=dog&word=cat", "use positive"),
        ("/analogy?a=cat&b=dog&c=tea&k=1&k=2", "k takes one value"),
        ("/models?model=themes", "It takes none"),
    ],
)
def test_a_parameter_that_would_have_no_effect_is_refused(http, url, advice):
    assert advice in problem(http.get(url), 422)["detail"]


def test_every_guarded_route_refuses_an_unknown_parameter(models):
    with client(models, write_keys="key") as http:
        http.headers["authorization"] = "Bearer key"
        for path, operations in http.app.openapi()["paths"].items():
            for method in operations if path not in OPEN_PATHS else ():
                answer = http.request(method, f"{path}?modle=themes", content="{}")
                assert (answer.status_code, "'modle'" in answer.text) == (422, True), path


def test_a_list_may_be_repeated_and_a_misplaced_or_misspelt_field_is_named(http):
    assert http.get("/similar?word=cat&candidates=dog&candidates=tea").status_code == 200
    assert "in the body" in http.post("/compare?a=cat", json={"b": "dog"}).json()["detail"]
    misspelt = http.post("/similar", json={"items": [{"word": "cat", "topn": 3}]})
    assert "Did you mean k?" in problem(misspelt, 422)["detail"]


def test_similar_takes_the_fast_get_path(http):
    app = FastAPI()  # with no route of its own
    app.state.service = http.app.state.service
    app.add_middleware(fast_get.FastGet, words.router.routes)
    assert TestClient(app).get("/similar?word=cat&k=3").json()["word"] == "cat"


def test_models_describes_what_is_served(http, space):
    listing, detail = http.get("/models").json(), http.get(f"/models/{space.label}").json()
    [outline] = listing["models"]
    assert listing["default"] == outline["name"] == "themes"
    assert outline["model"] == detail["model"] == space.label
    assert detail["versions"] == [detail["current"]] == [space.stored.version]
    stored = json.loads((space.stored.folder / "manifest.json").read_text())
    for field in ("recipe", "corpus", "spectrum", "words", "dim", "space_id"):
        assert detail[field] == stored[field]
    assert problem(http.get("/models/other"), 404)["code"] == "unknown_model"


def test_the_docs_page_needs_no_other_host(http):
    addresses = re.findall(r'(?:src|href)="([^"]+)"', http.get("/docs").text)
    assert len(addresses) >= 2
    for address in addresses:
        assert re.match(r"/\w", address)
        assert http.get(address).status_code == 200


def test_keys_guard_every_route_that_shows_a_model(models, http):
    paths = http.get("/openapi.json").json()["paths"]
    with client(models, api_keys="first, second") as guarded:
        for path in paths.keys() - OPEN_PATHS:
            for method in paths[path]:
                refused = guarded.request(method, path)
                assert refused.status_code == 401, path
                assert refused.headers["www-authenticate"] == "Bearer"
        for path in [*OPEN_PATHS, "/docs"]:
            assert guarded.get(path).status_code == 200
        offers = {"Bearer first": 200, "bearer  second": 200, "Bearer firs": 401, "Bearer": 401}
        for offer, status in (offers | {"Basic first": 401, b"Bearer \xe9": 401}).items():
            answer = guarded.get("/similar?word=cat", headers={"authorization": offer})
            assert answer.status_code == status, offer
        behind_a_proxy = TestClient(guarded.app, root_path="/api")
        assert behind_a_proxy.get("/api/similar?word=cat").status_code == 401


def test_cors_is_off_unless_configured(models, http):
    allowed, ours = "access-control-allow-origin", {"origin": "https://app.example"}
    assert allowed not in http.get("/models", headers=ours).headers
    with client(models, cors_origins="https://app.example", api_keys="key") as shared:
        asking = {
            "access-control-request-method": "POST",
            "access-control-request-headers": "authorization",
        }
        assert shared.options("/similar", headers=ours | asking).status_code == 200
        assert shared.get("/models", headers=ours).headers[allowed] == "https://app.example"
        assert allowed not in shared.get("/models", headers={"origin": "https://b.example"}).headers


def test_logs_hold_request_ids_and_nothing_that_a_caller_wrote(models, capfd, monkeypatch):
    def fail(self, **given):
        raise KeyError(given)

    with client(models, access_log=True, api_keys="secret-key") as http:
        capfd.readouterr()
        http.get("/secret-path", headers={"x-request-id": "trace-1"})
        http.headers["authorization"] = "Bearer secret-key"
        http.get("/models/secret-name", headers={"x-request-id": "secret, and no id"})
        http.post("/similar", json={"items": [{"word": "secret"}]})
        monkeypatch.setattr(handling.Call, "check", fail)
        crashed = http.get("/similar?word=secret")
    log = capfd.readouterr().err
    assert "secret" not in log + crashed.text
    lines = [json.loads(line) for line in log.splitlines()]
    requests = [(line["route"], line["status"]) for line in lines if line["event"] == "request"]
    assert requests == [
        ("other", 404),
        ("/models/{name}", 404),
        ("/similar", 200),
        ("/similar", 500),
    ]
    assert lines[0]["request_id"] == "trace-1"
    [failure] = [line for line in lines if line["level"] == "error"]
    assert failure["trace"][-1] == "KeyError"
    assert failure["request_id"] in problem(crashed, 500)["detail"]


def test_metrics_count_requests_and_unknown_words_in_batches_too(models):
    with client(models) as http:
        for word in ("cat", "dog", "zebra"):
            http.get("/similar", params={"word": word})
        http.post("/similar", json={"items": [{"word": word} for word in ("cat", "gnu", "yak")]})
        families = text_string_to_metric_families(http.get("/metrics").text)
    values = {
        (sample.name, *sorted(sample.labels.values())): sample.value
        for family in families
        for sample in family.samples
    }
    assert values["wordkin_requests_total", "/similar", "200", "GET"] == 2
    assert values["wordkin_requests_total", "/similar", "404", "GET"] == 1
    assert values["wordkin_request_seconds_count", "/similar", "GET"] == 3
    assert values["wordkin_words_total", "/similar"] == 6
    assert values["wordkin_unknown_words_total", "/similar"] == 3


def test_settings_come_from_variables_and_flags_win(monkeypatch):
    given = {"PORT": "tcp://10.0.0.1:80", "MAX_BODY": "1MB", "WORKERS": "3", "API_KEYS": "a,b"}
    for name, value in given.items():
        monkeypatch.setenv(f"WORDKIN_{name}", value)
    settings = read_settings(workers=2, host=None)
    assert (settings.host, settings.http_port) == ("127.0.0.1", 8000)
    assert (settings.workers, settings.max_body, len(settings.api_keys)) == (2, 10**6, 2)
    monkeypatch.setenv("WORDKIN_API_KEYS", " , ")  # this must not mean "open to all"
    with pytest.raises(InputError, match="api_keys"):
        read_settings()


def test_every_setting_is_documented(request):
    manual = (request.config.rootpath / "docs" / "operating.md").read_text(encoding="utf-8")
    assert [name for name in Settings.model_fields if f"WORDKIN_{name.upper()}" not in manual] == []
