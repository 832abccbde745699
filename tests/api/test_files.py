"""POST /files/text."""

import gzip
from base64 import b64encode
from pathlib import Path

import pytest

from tests.serving import server
from wordkin.readers.sources import Source
from wordkin.readers.texts import TEXT_SUFFIXES, read_file_text

SAMPLES = Path(__file__).parents[1] / "readers/samples"


@pytest.fixture(scope="module")
def send(models):
    with server(models, max_text=20_000) as running:

        def send(name, content, **options):
            encoded = content if isinstance(content, str) else b64encode(content).decode()
            body = {"name": name, "content": encoded, **options}
            return running.http.post("/files/text", json=body).json()

        yield send


def test_a_sent_file_reads_as_it_does_from_disk(send):
    paths = [p for p in SAMPLES.iterdir() if p.suffix in TEXT_SUFFIXES and p.stem != "locked"]
    assert {".pdf", ".docx", ".txt"} <= {path.suffix for path in paths}
    for path in paths:
        expected = read_file_text(Source(str(path), path.name)).prose
        assert send(path.name, path.read_bytes())["prose"] == expected


@pytest.mark.parametrize(
    ("name", "content", "options", "prose"),
    [
        ("A.HTML", b"<nav>Home</nav><p>A <b>bold</b> start.", {}, "A bold start."),
        ("a.md", b"See [this](page).", {}, "See [this]      ."),
        ("a.txt.gz", gzip.compress(b"one\r\ntwo", mtime=0), {}, "one\ntwo"),
        ("a.txt", b"caf\xe9", {"encoding": "cp1252"}, "café"),
        ("a.txt", b"caf\xe9", {"encoding_errors": "replace"}, "caf\ufffd"),
    ],
)
def test_formats_and_encodings(send, name, content, options, prose):
    assert send(name, content, **options)["prose"] == prose


def test_the_name_is_never_opened(send):
    assert send(str(SAMPLES / "estuary.txt"), b"")["prose"] == ""


@pytest.mark.parametrize(
    ("name", "content", "options", "code", "cause"),
    [
        ("a.txt", "plain text!", {}, "invalid_input", "not base64"),
        ("a.txt", b"caf\xe9", {}, "invalid_input", "a.txt, line 1 is not utf-8"),
        ("a.txt", b"x", {"encoding": "klingon"}, "invalid_input", "klingon"),
        ("a.html", b"x", {"encoding": "klingon"}, "invalid_input", "klingon"),
        ("http://[.txt", b"caf\xe9", {}, "invalid_input", ""),
        ("a.docx", b"x", {}, "invalid_input", "a.docx is damaged"),
        ("a.txt", b"x" * 20_001, {}, "limit_exceeded", "WORDKIN_MAX_TEXT"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_names_the_cause(send, name, content, options, code, cause):
    problem = send(name, content, **options)
    assert problem["code"] == code
    assert cause in problem["detail"]
