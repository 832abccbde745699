import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import wordkin
from tests.collection.helpers import WordEncoder, files_with, holding, put, texts_of
from tests.corpora import themed_text
from wordkin.cli.main import make_app
from wordkin.collection.collection import collection_at, collection_of
from wordkin.collection.store import Collection
from wordkin.store import catalog
from wordkin.store.checksums import checksum

SAMPLE = Path(__file__).parents[1] / "compatibility/format-2/models/kept"


def run(models, *arguments):
    arguments = ["models", *map(str, arguments), "--models", str(models)]
    return CliRunner().invoke(make_app(["models"]), arguments, catch_exceptions=False).stdout


def version_with(models, version, documents):
    """The sample of format 2, with other documents in it."""
    folder = shutil.copytree(catalog.locate_path(SAMPLE), models / "kept" / version)
    strings = [part.encode() for id, text in documents.items() for part in (id, "", text)]
    manifest = json.loads((folder / "manifest.json").read_text())
    for field, array in {
        "content": np.frombuffer(b"".join(strings), np.uint8),
        "bounds": np.cumsum([0, *map(len, strings)]),
    }.items():
        np.save(path := folder / f"kept_documents.{field}.npy", array)
        stored = {"size": path.stat().st_size, "sha256": checksum(path)}
        manifest["parts"]["kept_documents"][field] = stored
    (folder / "manifest.json").write_text(json.dumps(manifest))
    catalog.make_current(folder)


def test_format_2_comes_over_whole(tmp_path):
    version = catalog.locate_path(shutil.copytree(SAMPLE, tmp_path / "kept"))
    before = {path.name: path.read_bytes() for path in version.iterdir()}
    space = wordkin.load("kept", tmp_path)
    with ThreadPoolExecutor(3) as threads:
        pages = list(threads.map(lambda _: space.list_documents(1000), range(3)))
    assert pages[0] == pages[1] == pages[2]
    documents = [space.get_document(id) for id in texts_of(tmp_path, "kept")]
    content = "".join(f"{one.id}{one.title or ''}{one.text}" for one in documents)
    assert content == np.load(version / "kept_documents.content.npy").tobytes().decode()
    assert before == {path.name: path.read_bytes() for path in version.iterdir()}


def test_what_only_old_versions_held_is_kept_apart_until_it_is_deleted(tmp_path):
    version_with(tmp_path, "1", {"a": "first draft", "gone": "withdrawn", "secret": "xylograph"})
    version_with(tmp_path, "2", {"a": "second draft", "b": "quokka", " ": "odd id"})
    old = wordkin.load("kept@1", tmp_path)
    assert texts_of(tmp_path, "kept") == {"a": "second draft", "b": "quokka", " ": "odd id"}
    old.delete_document("secret")
    old.delete_document("b")
    run(tmp_path, "prune")
    assert files_with(tmp_path, "xylograph") == files_with(tmp_path, "quokka") == []
    recovered = [json.loads(line) for line in run(tmp_path, "recover", "kept@1").splitlines()]
    assert {one["id"]: one["text"] for one in recovered} == {
        "a": "first draft",
        "gone": "withdrawn",
    }
    assert run(tmp_path, "verify").count("sound") == 3


def test_a_rebuild_removes_a_document_of_format_2_whose_file_is_gone(tmp_path, folder):
    version_with(tmp_path, "1", {"a.txt": "old", "b.txt": "withdrawn"})
    docs = folder({"a.txt": themed_text(20)})
    wordkin.build(docs, "kept", tmp_path, keep_documents=True, dim=4)
    assert list(texts_of(tmp_path, "kept")) == ["a.txt"]
    assert json.loads(run(tmp_path, "recover", "kept@1"))["text"] == "withdrawn"


def test_pruning_first_migrates_what_it_would_destroy(tmp_path):
    version_with(tmp_path, "1", {"a": "only here"})
    plain = catalog.locate_path(SAMPLE.with_name("words"))
    catalog.make_current(shutil.copytree(plain, tmp_path / "kept/2"))
    assert "Removed kept@1" in run(tmp_path, "prune", "--keep=0", "--min-age=0")
    assert texts_of(tmp_path, "kept") == {"a": "only here"}


def test_pruning_takes_deleted_and_replaced_text_off_the_disk(own_models):
    collection = collection_of(wordkin.load("themes", own_models), create=True)
    put(collection, WordEncoder(), a="xylograph " * 2000, b="quokka", c="fox")
    collection.delete(["a"])
    put(collection, b="hen")

    def traces():
        with Collection(collection.folder, "themes").snapshot() as snapshot:
            indexed = snapshot.searcher.terms_with_prefix("terms", "xylo")  # stored compressed
        return [indexed, *(files_with(own_models, word) for word in ("xylograph", "quokka"))]

    assert all(traces())
    assert "Would remove 2 deleted" in run(own_models, "prune", "--dry-run")
    assert "Removed 2 deleted" in run(own_models, "prune")
    assert not any(traces())
    assert texts_of(own_models) == {"b": "hen", "c": "fox"}
    assert "nothing to prune" in run(own_models, "prune")


def test_verify_mends_an_index_and_names_a_damaged_document(own_models, tmp_path):
    collection = collection_of(wordkin.load("themes", own_models), create=True)
    put(collection, a="the quick brown fox")
    next(collection.folder.glob("index-*/*.term")).unlink()
    assert "index was made again" in run(own_models, "verify")
    assert "1 documents are sound." in run(own_models, "verify", "themes")
    run(own_models, "backup", "themes", tmp_path / "copy")
    database = tmp_path / "copy/themes/.collection/documents.sqlite"
    database.write_bytes(database.read_bytes().replace(b"quick", b"quack"))
    with pytest.raises(wordkin.DamagedModel, match="1 of 2 failed"):
        run(tmp_path / "copy", "verify")
    database.write_bytes(b"rubbish" * 1000)
    with pytest.raises(wordkin.DamagedModel, match="Restore a backup"):
        wordkin.load("themes", tmp_path / "copy").get_document("a")


def test_a_backup_taken_during_writes_is_one_state(own_models, tmp_path):
    collection = collection_of(wordkin.load("themes", own_models), create=True)
    put(collection, a="fox 0", b="fox 0")
    with ThreadPoolExecutor(1) as thread:
        writes = thread.map(lambda n: put(collection, a=f"fox {n}", b=f"fox {n}"), range(5))
        run(own_models, "backup", "themes", tmp_path / "copy")
        list(writes)
    copy = collection_at(tmp_path / "copy/themes")
    assert copy.index_fault() is None
    assert holding(copy, "fox") == ["a", "b"]
    assert len(set(texts_of(tmp_path / "copy").values())) == 1
    assert wordkin.load("themes", tmp_path / "copy").similar("cat").neighbors
    with pytest.raises(wordkin.InputError, match="exists already"):
        run(own_models, "backup", "themes", tmp_path / "copy")
