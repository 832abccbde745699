import re
import shlex

from typer.testing import CliRunner

from tests.serving import WORDKIN, server
from wordkin.cli.main import make_app


def test_the_demo_builds_and_serves_and_its_curl_lines_work(tmp_path):
    with server(tmp_path / "models", command=(*WORDKIN, "demo")) as running:
        lines = [shlex.split(line) for line in re.findall(r"^ +curl (.*)", running.log, re.M)]
        moon, pmi, analogy, batch = (
            running.http.request("POST" if data else "GET", url, content="".join(data[1:])).json()
            for url, *data in lines
        )
    assert {"lunar", "earth", "orbit"} & {neighbor["word"] for neighbor in moon["neighbors"]}
    assert pmi["pmi"] > 5
    assert "her" in [answer["word"] for answer in analogy["answers"]]
    assert [result["word"] for result in batch["results"]] == ["war", "monday"]


def test_help_lists_every_command():
    shown = CliRunner().invoke(make_app(), ["--help"]).output.split()
    commands = "demo build update serve models inspect evaluate import export reuse"
    assert set(commands.split()) <= set(shown)
