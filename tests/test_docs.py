"""The reference pages' curl commands, against the demo's server with the Hub out of reach."""

import json
import re
import shlex
import subprocess
from itertools import takewhile

import pytest

from tests.documented import ADDRESS, COMMAND, DOCS, blocks, missing_fields
from tests.serving import WORDKIN, server

PAGES = [
    DOCS / f"{name}.md" for name in ("words", "counts", "senses", "plagiarism", "texts", "terms")
]


def examples(page):
    """Each command, with the answer that the next block shows, if that is JSON."""
    found = blocks(page)
    for (_, block), (language, following) in zip(found, [*found[1:], ("", "")], strict=True):
        commands = [one for one in COMMAND.findall(block) if one.startswith("curl")]
        for command in commands:
            yield command, following if language == "json" and len(commands) == 1 else None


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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_request_is_answered_with_the_fields_shown(running, page):
    found = list(examples(page))
    assert 0 < len(found) == len(re.findall(r"^\W*curl\s", page.read_text(encoding="utf-8"), re.M))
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
            assert not missing_fields(json.loads(shown), answer), command


def test_every_link_leads_to_a_page_and_a_heading():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
        return {"", *(re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings)}

    broken = [
        (page.name, name, anchor)
        for page in [*DOCS.parent.glob("*.md"), *DOCS.rglob("*.md")]
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
        for target in [page.parent / name if name else page]
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []
