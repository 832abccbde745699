import json
import shutil
import subprocess

import pytest

from tests.reuse_texts import ASSIGNMENT, BEES, BREAD, CHESS, READING, SAME_TOPIC
from tests.serving import WORDKIN, environment
from wordkin.cli.main import main


@pytest.fixture
def course(tmp_path, monkeypatch):
    files = {
        "essays/ada.txt": f"{ASSIGNMENT}\n{BREAD}\n{BEES}",
        "essays/late/bo.md": f"{ASSIGNMENT}\r\n{BEES}",
        "essays/cy.TXT": f"\ufeff{CHESS} {READING}",
        "essays/di.txt": f"{ASSIGNMENT} {SAME_TOPIC}",
        "essays/scan.pdf": "%PDF",
        "readings/guide.txt": READING,
        "assignment.txt": ASSIGNMENT,
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def run(course, models, capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["reuse", "--models", str(models), *arguments])
        return stop.value.code or capsys.readouterr().out

    return run


def pairs_of(output):
    return [(pair["text_id"], pair["source_id"]) for pair in json.loads(output)["pairs"]]


def test_the_table_from_a_real_process(course, models):
    arguments = [
        "reuse",
        "essays",
        "--sources",
        "readings",
        "--ignore",
        "assignment.txt",
        "--passages",
    ]
    done = subprocess.run(
        [*WORDKIN, *arguments], env=environment(models=models), capture_output=True, text=True
    )
    rows = [line.split() for line in done.stdout.splitlines()]
    assert "3 of 4 essays" in done.stdout
    assert rows[3] == ["late/bo.md", "ada.txt", "essay", "100.0%", "100.0%", "1"]
    assert rows[4][:3] == ["cy.TXT", "guide.txt", "reading"]
    assert f"{len(CHESS) + 1}-{len(CHESS) + 1 + len(READING)}" in done.stdout
    assert "Passed over 1 " in done.stderr


def test_the_assignment_counts_unless_it_is_ignored(run):
    assert len(pairs_of(run("essays", "--json"))) == 3
    assert len(pairs_of(run("essays", "--json", "--ignore", "assignment.txt"))) == 1


def test_a_file_is_never_compared_with_itself(run):
    nested = run(".", "--sources", "readings", "--ignore", "assignment.txt", "--json")
    assert pairs_of(nested) == [
        ("essays/late/bo.md", "essays/ada.txt"),
        ("essays/cy.TXT", "guide.txt"),
    ]
    one = run("essays/late/bo.md", "--sources", "essays", "--ignore", "assignment.txt", "--json")
    assert pairs_of(one) == [("bo.md", "ada.txt")]


def test_another_encoding_is_named_or_refused(run, course):
    for name in ("one.txt", "two.txt"):
        (course / name).write_bytes(f"“{BEES}”".encode("cp1252"))
    assert "one.txt is binary, or not utf-8" in run("one.txt", "two.txt")
    found = json.loads(run("one.txt", "two.txt", "--encoding", "cp1252", "--json"))
    assert found["pairs"][0]["passages"][0]["text"] == f"“{BEES}”"


def test_mistakes_are_explained(run, course, models):
    assert "nothing to compare" in run("assignment.txt")
    assert "absent does not exist" in run("essays", "--sources", "absent")
    assert "holds no model" in run("essays", "--models", "essays")
    for name in ("first", "second"):
        shutil.copytree(models / "themes", course / "two" / name)
    assert "--model NAME. Models: first, second" in run("essays", "--models", "two")
    assert run("essays", "--models", "two", "--model", "second").startswith("second@")
