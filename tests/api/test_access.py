"""No server is open by mistake: misspelt variables, and documents within reach of anyone."""

import json
import shutil
import subprocess

import pytest
import yaml
from fastapi.testclient import TestClient

import wordkin
from tests.serving import WORDKIN, client, environment
from tests.versions import copy_version
from wordkin.api.app import create_app
from wordkin.api.settings import Settings, read_settings
from wordkin.errors import InputError

SEARCH = {"query": "cat", "model": "kept"}


@pytest.fixture(scope="module")
def with_documents(corpus, tmp_path_factory):
    """A models folder whose one model, "kept", keeps its documents."""
    folder = tmp_path_factory.mktemp("kept") / "models"
    wordkin.build(corpus, "kept", folder, dim=4, keep_documents=True)
    return folder


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        *((f"WORDKIN_{name}", "API_KEYS") for name in ("API_KEY", "APIKEYS", "API_TOKEN", "KEYS")),
        *((name, "API_KEYS") for name in ("wordkin_api_key", "WORDKNI_API_KEYS", "WORDKIN_AUTH")),
        ("WORDKIN_API_KEYS_FILE", "API_KEYS"),
        ("WORDKIN_WRITE_KEY", "WRITE_KEYS"),
        ("WORDKIN_MODEL", "MODELS"),
        ("WORDKIN_CORS", "CORS_ORIGINS"),
        ("WORDKIN_LOGLEVEL", "LOG_LEVEL"),
        ("WORDKIN_BODY_MAX", "MAX_BODY"),
    ],
)
def test_a_misspelt_variable_is_refused_without_showing_its_value(monkeypatch, name, meant):
    monkeypatch.setenv(name, "hunter2")
    with pytest.raises(InputError, match=f"{name.upper()} .* mean WORDKIN_{meant}") as refusal:
        read_settings()
    assert "hunter2" not in str(refusal.value)


def test_kubernetes_variables_and_unrelated_ones_pass(monkeypatch):
    for service in ("WORDKIN", "WORDKIN_API", "WORDKIN_AUTH", "WORDKIN_MODELS"):
        monkeypatch.setenv(f"{service}_SERVICE_HOST", "10.0.0.1")
        for name in ("SERVICE_PORT", "SERVICE_PORT_HTTP", "PORT_80_TCP_PORT", "PORT_80_TCP_ADDR"):
            monkeypatch.setenv(f"{service}_{name}", "80")
        for name in ("PORT", "PORT_80_TCP"):
            monkeypatch.setenv(f"{service}_{name}", "tcp://10.0.0.1:80")
    for name in ("URL", "VERSION", "CACHE", "SHARDS"):
        monkeypatch.setenv(f"WORDKIN_{name}", "x")
    monkeypatch.setenv("WORDKIN_API_KEY", "")
    assert read_settings().http_port == 8000


@pytest.mark.parametrize(
    ("settings", "reason"),
    [({"api_key": "secret"}, "mean WORDKIN_API_KEYS"), ({"host": "0.0.0.0"}, "--public-documents")],
)
def test_serve_exits_rather_than_start_open(with_documents, settings, reason):
    variables = environment(models=with_documents, http_port=0, **settings)
    ended = subprocess.run(
        [*WORDKIN, "serve"], env=variables, capture_output=True, text=True, timeout=90
    )
    assert ended.returncode > 0
    assert reason in ended.stderr


@pytest.mark.parametrize(
    ("settings", "keys"),
    [
        ({"host": "localhost"}, "off"),
        ({"host": "::1"}, "off"),
        ({"host": "::", "public_documents": True}, "off"),
        ({"host": "0.0.0.0", "api_keys": "secret"}, "on"),
        ({"host": "0.0.0.0", "api_keys": "other", "write_keys": "secret"}, "on"),
    ],
)
def test_documents_are_served_on_loopback_with_keys_or_by_choice(
    with_documents, capfd, settings, keys
):
    with client(with_documents, **settings) as http:
        key = {"authorization": "Bearer secret"}
        assert http.get("/documents/similar?id=nothing", headers=key).status_code == 404
    lines = map(json.loads, capfd.readouterr().err.splitlines())
    assert [line["keys"] for line in lines if line["event"] == "serving"] == [keys]


def test_documents_that_arrive_later_are_withheld_and_words_go_on(space, with_documents, tmp_path):
    copy_version(space.stored.folder, tmp_path, "kept", "v1")
    with client(tmp_path, host="0.0.0.0") as http:
        source = wordkin.load("kept", with_documents).stored.folder
        copy_version(source, tmp_path, "kept", "v2")
        shutil.copytree(source.parent / ".collection", tmp_path / "kept" / ".collection")
        assert http.get("/similar?word=cat&model=kept@v2").status_code == 200
        for answer in (
            http.post("/documents/search", json=SEARCH | {"model": "kept@v2"}),
            http.get("/documents/similar?id=a&model=kept@v2"),
            # So large a body goes straight to a pool process.
            http.post("/reuse?model=kept@v2", json={"text": "cat " * 70_000, "archive": True}),
        ):
            assert (answer.status_code, answer.json()["code"]) == (403, "forbidden")


def test_a_collection_that_arrives_beside_a_loaded_version_is_withheld(
    space, with_documents, tmp_path
):
    copy_version(space.stored.folder, tmp_path, "kept", "v1")
    with client(tmp_path, host="0.0.0.0") as http:
        assert http.get("/documents").json()["total"] == 0
        shutil.copytree(with_documents / "kept" / ".collection", tmp_path / "kept" / ".collection")
        assert http.get("/documents").status_code == 403


def test_write_keys_alone_would_leave_what_is_written_open(models):
    with pytest.raises(InputError, match="WORDKIN_API_KEYS"):
        client(models, host="0.0.0.0", write_keys="secret").__enter__()


@pytest.mark.parametrize(
    ("address", "name", "status"),
    [
        ("192.0.2.1", "localhost", 403),  # as under `uvicorn --host 0.0.0.0`
        ("127.0.0.1", "localhost.example.org:8000", 403),
        *(("127.0.0.1", name, 404) for name in ("LOCALHOST:8000", "[::1]:8000", "[::1]")),
    ],
)
def test_without_keys_documents_need_a_loopback_address_and_name(
    with_documents, address, name, status
):
    app = create_app(Settings(models=with_documents))
    # This client calls the application in process, and opens no socket.
    with TestClient(app, base_url=f"http://{address}", headers={"host": name}) as http:
        assert http.get("/documents/similar?id=nothing").status_code == status
        assert http.get("/similar?word=cat").status_code == 200


def test_compose_opens_documents_only_on_loopback_and_sets_dask_memory(request):
    compose = (request.config.rootpath / "docker-compose.yml").read_text()
    services = yaml.safe_load(compose)["services"]
    assert services["api"]["environment"]["WORDKIN_PUBLIC_DOCUMENTS"] == "1"
    ports = services["api"]["ports"] + services["writer"]["ports"]
    assert all(port.startswith("127.0.0.1:") for port in ports)
    assert "PUBLIC_DOCUMENTS" not in (request.config.rootpath / "Dockerfile").read_text()
    assert services["worker"]["command"] == ["--memory-limit", "${DASK_WORKER_MEMORY:-2GB}"]
