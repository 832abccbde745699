"""What commands print: users' text stays text, and a failure is one line that names its cause."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

import wordkin
from tests.serving import WORDKIN
from tests.versions import copy_version
from wordkin.cli.main import main
from wordkin.store import catalog
from wordkin.text.printable import printable

RED = "\x1b[31m"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Gives all that a command said."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(arguments)
        return "".join([*capsys.readouterr(), str(ended.value.code or "")])

    return run


def test_controls_are_spelt_out_and_letters_are_left():
    assert printable("a\x1b]0;b\x07\x9b\n\u202e\udce9") == r"a\x1b]0;b\x07\x9b\n\u202e\udce9"
    words = "می\u200cخواهم new\u00a0york 👩\u200d🚀 C:\\new"
    assert printable(words) == words


def test_no_escape_in_a_files_name_reaches_the_terminal(run, corpus):
    Path(f"{RED}wrapped.txt").write_text(
        "the cat drank the hot tea and then the dog ate all of\n" * 99
    )
    Path(f"{RED}empty.txt").touch()
    Path(f"{RED}pairs.txt").write_text(f"cat dog 9\ncat tea 1\n{RED}x tea 2\n")
    for name in ("a", "b"):
        Path(f"{RED}{name}.txt").write_text(f"{RED} {corpus.read_text()[:2000]}")
    folder = ("--models", f"{RED}models")
    for command in [
        ("build", f"{RED}wrapped.txt", "--name", "m", "--dim", "2", *folder),
        ("build", f"{RED}empty.txt", "--name", "m", *folder),
        ("evaluate", "m", "--similarity", f"{RED}pairs.txt", *folder),
        ("reuse", f"{RED}a.txt", f"{RED}b.txt", *folder),
        ("export", "m", "--output", f"{RED}out", *folder),
        ("models", "list", "--models", f"{RED}none"),
    ]:
        said = run(*command)
        assert "\x1b" not in said, command
        assert r"\x1b[31m" in said, command


@pytest.mark.parametrize("format", ["word2vec", "glove", "npy", "synonyms"])
def test_no_escape_in_a_word_reaches_an_export(run, format):
    Path("in.vec").write_text(f"3 2\n{RED}red 1 0\nred 1 0.1\nblue\x85 0 1\n", encoding="utf-8")
    assert "Published" in run("import", "in.vec", "--name", "m", "--format", "word2vec")
    run("export", "m", "--format", format, "--output", "out")
    written = Path("out.words.txt" if format == "npy" else "out").read_text(encoding="utf-8")
    assert not {"\x1b", "\x85"} & set(written)
    assert format == "synonyms" or r"\x1b[31mred" in written


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("command", ["inspect themes", "inspect themes --json"])
def test_output_to_a_full_disk_fails_in_one_line(models, command):
    with Path("/dev/full").open("w") as full:
        arguments = [*WORDKIN, *command.split(), "--models", models]
        ended = subprocess.run(arguments, stdout=full, stderr=subprocess.PIPE, text=True)
    assert ended.returncode == 1
    [line] = ended.stderr.splitlines()
    assert line.startswith("error:")
    assert "No space left" in line


def test_on_a_full_disk_use_says_so_and_prune_still_works(run, space, monkeypatch):
    def no_space(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    for version in ("v1", "v2"):
        copy_version(space.stored.folder, Path("models"), "m", version)
    monkeypatch.setattr(Path, "write_text", no_space)
    monkeypatch.setattr(Path, "mkdir", no_space)
    assert "Free some space" in run("models", "use", "m@v1")
    run("models", "prune", "--keep", "1", "--min-age", "0")
    assert catalog.versions(Path("models"), "m") == ["v2"]


def test_windows_is_refused_in_one_line(run, monkeypatch, corpus):
    monkeypatch.setitem(sys.modules, "fcntl", None)
    [line] = run("--help").splitlines()
    assert "WSL" in line
    with pytest.raises(wordkin.InputError, match="Windows"):
        wordkin.build(corpus, "m")
