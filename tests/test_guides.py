"""The task guides, block by block as a reader would run them, with a tiny encoder for `general`."""

import json
import shlex
import subprocess
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from tests.corpora import themed_text
from tests.documented import ADDRESS, COMMAND, DOCS, blocks, missing_fields
from tests.encoders import write_tiny_encoder
from tests.reuse_texts import BEES, BREAD
from tests.serving import server
from wordkin.cli.main import make_app

SHOP = Path(__file__).parent / "search/shop/documents.jsonl"


@pytest.fixture
def follow(tmp_path, monkeypatch):
    """`follow(guide, files)` gives what the guide's commands printed, and its Python's names."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WORDKIN_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "*")
    encoder = str(write_tiny_encoder(tmp_path / "encoder"))
    done = SimpleNamespace(url=None, printed=[], names={})

    def run(command):
        words = [encoder if word == "general" else word for word in shlex.split(command)]
        if words[-1] == "serve":
            given = (word.removeprefix("WORDKIN_").split("=") for word in words[:-2])
            done.url = servers.enter_context(server(tmp_path / "models", **dict(given))).url
        elif words[0] == "curl":
            words = [word.replace(ADDRESS, done.url) for word in words]
            answer = subprocess.run([*words, "--fail-with-body"], capture_output=True)
            assert answer.returncode == 0, (command, answer.stdout)
            done.printed.append(json.loads(answer.stdout))
        else:
            outcome = CliRunner().invoke(make_app(), words[1:], catch_exceptions=False)
            assert outcome.exit_code == 0, (command, outcome.output)
            done.printed.append(outcome.output)

    def follow(guide, files):
        for name, text in files.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")
        for language, block in blocks(DOCS / "guides" / guide):
            if language == "sh":
                for command in COMMAND.findall(block):
                    run(command)
            elif language == "python":
                exec(block.replace(ADDRESS, done.url), done.names)
            elif language == "json":
                assert not missing_fields(json.loads(block), done.printed[-1])
            elif language == "csv":
                Path("glossary.csv").write_text(block)
        return done

    with ExitStack() as servers:
        yield follow


def test_thesaurus(follow):
    text = "The write-ahead log (WAL) has each row, and WAL has a tuple of a user or a superuser.\n"
    follow("thesaurus.md", {"manual/text.txt": themed_text(20) + text * 6})
    rules = Path("synonyms.txt").read_text().splitlines()
    for shown in dict(blocks(DOCS / "guides/thesaurus.md"))["text"].splitlines():
        assert any(rule.startswith(shown) for rule in rules)


@pytest.mark.filterwarnings("ignore:::llama_index", "ignore:::langchain_core")
def test_question_answering(follow):
    pages = map(json.loads, SHOP.read_text(encoding="utf-8").splitlines())
    files = {f"help/{page['name']}": page["text"] for page in pages}
    done = follow("question-answering.md", files | {"help/pets.txt": themed_text(4)})
    assert [passage["id"] for passage in done.printed[-2]["passages"]] == ["hours"]
    for found in (done.names["documents"][0], done.names["nodes"][0]):
        assert found.metadata["headings"] == ["Refunds", "How long it takes"]


def test_plagiarism(follow):
    earlier = (
        "The lighthouse was built in 1874 on a granite reef, after three colliers sank there in a "
        "single winter. Its keepers rowed ashore for supplies."
    )
    files = {"past-years/lighthouse.txt": earlier, "past-years/pets.txt": themed_text(10)}
    files |= {"essays/copied.txt": earlier, "essays/own.txt": BREAD, "readings/bees.txt": BEES}
    _, table, answer = follow("plagiarism.md", files | {"assignment.txt": "Describe it."}).printed
    assert "copied.txt" in table and "lighthouse.txt" in table and "own.txt" not in table
    assert "lighthouse.txt" in Path("class.html").read_text(encoding="utf-8")
    shown = json.loads(dict(blocks(DOCS / "guides/plagiarism.md"))["json"])
    assert shown.pop("passages")[0].items() <= answer["passages"][0].items()
    assert {name: round(answer[name], 2) for name in shown} == shown


def test_vectors(follow):
    from gensim.models import KeyedVectors

    pairs = "cat,dog,9\ncat,tea,1\nbus,truck,8\n"
    names = follow("vectors.md", {"corpus.txt": themed_text(), "pairs.csv": pairs}).names
    assert names["count"] > 0
    exported = KeyedVectors.load_word2vec_format("news.bin", binary=True)
    first = names["neighbors"][0]
    assert exported.similarity("cat", first.word) == pytest.approx(first.score, abs=1e-5)
