"""Nothing is made from a damaged model or from damaged token shards."""

import shutil
from pathlib import Path

import pytest

import wordkin
from tests.corpora import themed_text
from tests.versions import flip_a_byte
from wordkin.cli.main import main
from wordkin.store import catalog, publishing
from wordkin.store.writer import ModelWriter

FORMAT_1 = Path(__file__).parents[1] / "compatibility" / "format-1"


@pytest.fixture(scope="module")
def updated(corpus, tmp_path_factory):
    """A folder with `models`, whose model "words" has been updated once, and `more.txt`."""
    folder = tmp_path_factory.mktemp("updated")
    (folder / "more.txt").write_text(themed_text(8, seed=1))
    wordkin.build(corpus, "words", folder / "models", dim=4, dedupe=True, updatable=True)
    wordkin.update("words", folder / "more.txt", folder / "models")
    return folder


@pytest.fixture
def here(updated, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(updated, tmp_path / "copy"))
    monkeypatch.setattr("signal.signal", lambda *_: None)
    return catalog.locate(Path("models"), "words")


def failure(*arguments):
    with pytest.raises(SystemExit) as ended:
        main(arguments)
    return ended.value.code or None


def shards_of(version):
    return Path("models.shards", version.parent.name, version.name)


def flipped(content):
    return content[:-1] + bytes([content[-1] ^ 1])


def test_every_kept_file_is_checked_by_verify_and_by_an_update(here, capsys):
    assert failure("models", "verify") is None
    assert capsys.readouterr().out.count("so are its token shards") == 2
    files = [path for path in shards_of(here).rglob("*") if path.is_file()]
    assert {"tokens.npy", "basis.npy", "ledger.json", "seen-lines.sqlite"} < {f.name for f in files}
    for path in files:
        content = path.read_bytes()
        for damage in (lambda p=path, c=content: p.write_bytes(flipped(c)), path.unlink):
            damage()
            with pytest.raises(wordkin.DamagedModel, match="token shards of words@"):
                wordkin.update("words", "more.txt")
        assert "1 of 2 failed" in failure("models", "verify")
        path.write_bytes(content)
    assert catalog.locate(Path("models"), "words") == here


@pytest.mark.parametrize(
    "command",
    [
        "update words more.txt",
        "export words --output out",
        "export words --output out --format synonyms",
        "evaluate words --similarity pairs.txt",
        "slim words",
        "reuse more.txt --sources pairs.txt",
        "build more.txt --name other --prior words",
    ],
)
def test_no_command_reads_damaged_vectors(here, command):
    Path("pairs.txt").write_text("cat dog 9\ncat tea 1\n")
    vectors = here / "vectors.unit.npy"
    vectors.write_bytes(flipped(vectors.read_bytes()))
    assert "vectors.unit.npy fails its checksum" in failure(*command.split())
    assert not Path("out").exists()
    assert catalog.locate(Path("models"), "words") == here


def test_shards_without_checksums_are_checked_against_their_counts(here, capsys):
    for folder in ("models", "models.shards"):
        shutil.rmtree(folder)
        shutil.copytree(FORMAT_1 / folder, folder)
    [tokens] = Path("models.shards/words").rglob("tokens.npy")
    content = tokens.read_bytes()
    for damaged in (flipped(content[:-3] + b"\0\0\1"), content[:-8], b""):
        tokens.write_bytes(damaged)
        assert "token shards" in failure("update", "words", "more.txt")
    tokens.write_bytes(content)
    wordkin.update("words", "more.txt")
    assert failure("models", "verify", "words") is None
    old, new = capsys.readouterr().out.splitlines()
    assert "look whole" in old
    assert "so are its token shards" in new


def test_prune_removes_the_shards_of_an_update_that_died_and_not_of_a_live_one(here, monkeypatch):
    def versions_with_shards():
        return catalog.versions(Path("models.shards"), "words")

    def publish_after_a_prune(*given, **options):
        assert failure("models", "prune", "--min-age", "0") is None
        return publish(*given, **options)

    shutil.copytree(shards_of(here), "models.shards/words/never-published")
    assert failure("models", "prune") is None
    assert "never-published" in versions_with_shards()
    publish = publishing.publish
    monkeypatch.setattr(publishing, "publish", publish_after_a_prune)
    Path("more.txt").write_text(themed_text(8, seed=2))
    wordkin.update("words", "more.txt")
    assert versions_with_shards() == catalog.versions(Path("models"), "words")


def test_prune_leaves_the_shards_of_another_models_folder(here):
    wordkin.build("more.txt", "words", "staging", dim=4, updatable=True, shards="models.shards")
    assert failure("models", "prune", "--min-age", "0", "--keep", "1") is None
    assert shards_of(catalog.locate(Path("staging"), "words")).is_dir()


def test_an_update_is_not_published_if_its_model_was_written_to_meanwhile(here, monkeypatch):
    def finish_after_damage(*given):
        flip_a_byte(here)
        return finish(*given)

    finish = ModelWriter.finish
    monkeypatch.setattr(ModelWriter, "finish", finish_after_damage)
    Path("new.txt").write_text(themed_text(8, seed=2))
    assert "fails its checksum" in failure("update", "words", "new.txt")
    assert catalog.locate(Path("models"), "words") == here
