"""The demo's and the guides' curl commands, against the demo's server with the Hub out of reach."""

import json
import re
import shlex
import subprocess
from itertools import takewhile
from pathlib import Path

import pytest

from tests.serving import WORDKIN, server

DOCS = Path(__file__).parents[1] / "docs"
GUIDES = [DOCS / name for name in ("words.md", "counts.md", "senses.md", "plagiarism.md")]
GUIDES.append(DOCS / "question-answering.md")
GUIDES.append(DOCS / "terms.md")
GUIDES.append(DOCS.parent / "README.md")
ADDRESS = "http://localhost:8000"
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
# To the first line end that is neither quoted nor escaped.
COMMAND = re.compile(r"""^(?:\$ )?(curl\s(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\n])*)""", re.M | re.S)


def examples(guide):
    """Each command, with the answer that the next block shows, if that is JSON."""
    blocks = BLOCK.findall(guide.read_text(encoding="utf-8"))
    for (_, block), (language, following) in zip(blocks, [*blocks[1:], ("", "")], strict=True):
        commands = COMMAND.findall(block)
        for command in commands:
            yield command, following if language == "json" and len(commands) == 1 else None


def fields(value, path=""):
    """The paths of all fields. An empty list vouches for whatever might have been in it."""
    if isinstance(value, dict):
        return {path}.union(*(fields(inner, f"{path}.{name}") for name, inner in value.items()))
    if isinstance(value, list):
        return {path}.union(*(fields(inner, path) for inner in value)) if value else {f"{path}.*"}
    return {path}


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    offline = ("env", "HF_HUB_OFFLINE=1", f"HF_HUB_CACHE={tmp_path_factory.mktemp('hub')}")
    models, demo = tmp_path_factory.mktemp("demo"), (*offline, *WORDKIN, "demo")
    built = subprocess.run(
        [*demo, "--no-serve", "--models", models], capture_output=True, text=True
    )
    assert "Building the demo from its own text alone" in built.stderr, built.stderr
    with server(models, command=demo) as running:
        yield running


def test_the_demo_says_that_it_has_no_encoder_and_its_own_curl_lines_work(running):
    assert "demo --rebuild" in running.log
    lines = [shlex.split(line) for line in re.findall(r"^ +curl (.*)", running.log, re.M)]
    moon, pmi, analogy, batch = (
        running.http.request("POST" if data else "GET", url, content="".join(data[1:])).json()
        for url, *data in lines
    )
    assert {"lunar", "earth", "orbit"} & {neighbor["word"] for neighbor in moon["neighbors"]}
    assert pmi["pmi"] > 5
    assert "her" in [answer["word"] for answer in analogy["answers"]]
    assert [result["word"] for result in batch["results"]] == ["war", "monday"]


@pytest.mark.parametrize("guide", GUIDES, ids=lambda guide: guide.name)
def test_every_request_is_answered_with_the_fields_shown(running, guide):
    found = list(examples(guide))
    assert 0 < len(found) == len(re.findall(r"^\W*curl\s", guide.read_text(encoding="utf-8"), re.M))
    for command, shown in found:
        words = shlex.split(command.replace("\\\n", ""), comments=True)
        words = list(takewhile(lambda word: word not in ("|", ">"), words))
        assert sum(word.startswith(ADDRESS) for word in words) == 1, command
        words = [word.replace(ADDRESS, running.url) for word in words]
        done = subprocess.run([*words, "--fail-with-body", "--noproxy", "*"], capture_output=True)
        assert done.returncode == 0, (command, done.stdout)
        answer = json.loads(done.stdout)
        assert answer["model"].startswith("demo@")
        if shown:
            given = fields(answer)
            open_ended = tuple(path[:-2] for path in given if path.endswith(".*"))
            missing = {
                path for path in fields(json.loads(shown)) if not path.endswith(".*")
            } - given
            assert not {path for path in missing if not path.startswith(open_ended)}, command
