"""docs/guides/thesaurus.md, command by command, on a small folder."""

import re
import shlex
from pathlib import Path

from typer.testing import CliRunner

from tests.corpora import themed_text
from tests.encoders import write_tiny_encoder
from wordkin.cli.main import make_app

GUIDE = Path(__file__).parents[3] / "docs/guides/thesaurus.md"
TEXT = "The write-ahead log (WAL) has each row, and WAL has each tuple of a user or a superuser.\n"


def test_the_guide_leads_from_a_folder_to_the_rules_that_it_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WORDKIN_CACHE", str(tmp_path / "cache"))
    encoder = str(write_tiny_encoder(tmp_path / "encoder"))
    Path("manual").mkdir()
    Path("manual/text.txt").write_text(themed_text(20) + TEXT * 6)
    blocks = re.findall(r"^```(\w+)\n(.*?)^```$", GUIDE.read_text(encoding="utf-8"), re.M | re.S)
    assert [kind for kind, _ in blocks] == ["sh", "sh", "csv", "sh", "text"]
    for kind, block in blocks:
        if kind == "csv":
            Path("glossary.csv").write_text(block)
        elif kind == "text":
            rules = Path("synonyms.txt").read_text().splitlines()
            assert all(any(one.startswith(shown) for one in rules) for shown in block.splitlines())
        else:
            for _, *words in map(shlex.split, block.splitlines()):
                words = [encoder if word == "general" else word for word in words]
                assert CliRunner().invoke(make_app(), words, catch_exceptions=False).exit_code == 0
