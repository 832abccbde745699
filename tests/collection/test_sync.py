import json
import os
import shutil

import pytest

import wordkin
from tests.collection.helpers import texts_of
from wordkin.collection import following
from wordkin.collection.drift import figures_of
from wordkin.collection.sync import FolderSync

QUICK = {"keep_documents": True, "min_count": 1, "dim": "none", "workers": 1, "weighting": "count"}


def records(**texts):
    return "".join(json.dumps({"id": id, "text": text}) + "\n" for id, text in texts.items())


@pytest.fixture
def sync(own_models):
    return lambda docs, **options: wordkin.sync("themes", docs, own_models, **options)


def test_new_changed_renamed_and_deleted_files_are_followed(sync, folder, own_models):
    docs = folder({"a.txt": "one", "b.txt": "two", "sub/c.txt": "three", "d.txt": "four"})
    assert sync(docs)[:5] == (4, 4, 4, 0, 0)
    assert sync(docs)[:5] == (4, 0, 0, 0, 0)
    (docs / "b.txt").rename(docs / "sub/b.txt")
    (docs / "d.txt").unlink()
    before = (docs / "a.txt").stat()
    folder({"a.txt": "ONE", "e.txt": "five"})
    os.utime(docs / "a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))  # as rsync -t would
    assert sync(docs)[:5] == (4, 3, 2, 1, 2)
    expected = {"a.txt": "ONE", "sub/b.txt": "two", "sub/c.txt": "three", "e.txt": "five"}
    assert texts_of(own_models) == expected


def test_records_come_go_and_move_between_files(sync, folder, own_models, monkeypatch):
    monkeypatch.setattr(following, "_BATCH_CHARACTERS", 1)
    docs = folder({"a.jsonl": records(x="1", y="2"), "b.jsonl": records(z="3", w="4")})
    sync(docs, id_field="id")
    folder({"a.jsonl": records(z="3"), "b.jsonl": records(x="one")})
    assert sync(docs)[2:] == (0, 1, 2, [])  # the option is remembered
    assert texts_of(own_models) == {"z": "3", "x": "one"}


def test_documents_from_elsewhere_are_left_alone(sync, folder, own_models):
    space = wordkin.load("themes", own_models)
    space.put_documents([{"id": "sent.txt", "text": "sent"}])
    sync(folder({"README.txt": "first", "own.txt": "own"}, "docs"))
    second = folder({"README.txt": "second", "sent.txt": "file", "new.txt": "new"}, "docs-2")
    assert "has that id, and 1 more" in sync(second).warnings[0]
    (second / "README.txt").unlink()
    sync(second)
    expected = {"sent.txt": "sent", "README.txt": "first", "own.txt": "own", "new.txt": "new"}
    assert texts_of(own_models) == expected
    space.delete_document("sent.txt")
    sync(second)
    assert texts_of(own_models)["sent.txt"] == "file"


def test_a_moved_folder_takes_its_documents_along(sync, folder, own_models, tmp_path):
    sync(folder({"a.txt": "one", "b.txt": "two"}))
    (tmp_path / "docs").rename(tmp_path / "moved")
    assert sync(folder({"a.txt": "new"}, "moved")).warnings == []
    (tmp_path / "moved/b.txt").unlink()
    sync(tmp_path / "moved")
    assert texts_of(own_models) == {"a.txt": "new"}


@pytest.mark.parametrize("left", [None, {}, {".keep": ""}, {"NOT-MOUNTED.txt": "empty"}])
def test_an_empty_or_missing_folder_removes_nothing(sync, folder, own_models, left):
    docs = folder({"a.txt": "one", "b.txt": "two", "c.txt": "three"})
    sync(docs)
    shutil.rmtree(docs)
    if left is not None:
        docs.mkdir()
        folder(left)
    with pytest.raises(wordkin.InputError, match="--allow-empty"):
        sync(docs)
    assert len(texts_of(own_models)) == 3
    assert sync(docs, allow_empty=True).removed == 3


def test_a_file_that_cannot_be_read_keeps_its_documents(sync, folder, own_models):
    docs = folder({"a.txt": "one", "b.jsonl": records(x="1", y="2"), "c.txt": "three"})
    sync(docs, id_field="id")
    before = texts_of(own_models)
    (docs / "c.txt").unlink()
    (docs / "c.txt").symlink_to(docs / "nowhere")
    folder({"a.txt": b"\xff\xff\xe9", "b.jsonl": records(x="new") + '{"id": "y", "te'})
    assert len(sync(docs).warnings) == 3
    assert texts_of(own_models) == before


def test_an_interrupted_sync_goes_on_where_it_stopped(folder, own_models, sync, monkeypatch):
    monkeypatch.setattr(following, "_BATCH_CHARACTERS", 1)
    docs = folder({f"{n}.txt": f"text {n}" for n in range(4)})
    follower = FolderSync(own_models, "themes", docs)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(follower._progress, "show_step", lambda done, total: 1 / (3 - done))
        follower.run()
    assert sync(docs)[:3] == (4, 2, 1)


def test_watching_outlives_a_folder_that_is_away(folder, own_models, tmp_path, monkeypatch):
    monkeypatch.setattr("wordkin.collection.sync._PAUSE_SECONDS", 0)
    docs = folder({"a.txt": "one"})
    watching = FolderSync(own_models, "themes", docs).watch()
    assert next(watching).added == 1
    docs.rename(tmp_path / "away")
    assert isinstance(next(watching), wordkin.InputError)
    (tmp_path / "away").rename(docs)
    folder({"a.txt": "two"})
    assert next(watching).replaced == 1


def test_a_rebuild_follows_its_folder_and_leaves_the_rest(folder, tmp_path):
    models, docs = tmp_path / "models", folder({"a.txt": "o k", "b.txt": "two", "c.txt": "six"})
    first = wordkin.build(docs, "m", models, **QUICK)
    assert wordkin.sync("m", docs, models).files_read == 0
    first.put_documents([{"id": "sent", "text": "sent"}])
    wordkin.sync("m", folder({"other.txt": "other"}, "other"), models)
    (docs / "b.txt").unlink()
    wordkin.build(folder({"a.txt": "a new", "c.txt": ""}), "m", models, **QUICK)
    expected = {"a.txt": "a new", "sent": "sent", "other.txt": "other"}
    assert texts_of(models, "m") == expected
    with pytest.raises(wordkin.UnknownDocument):
        first.get_document("b.txt")
    with pytest.raises(wordkin.InputError):
        wordkin.build(folder({"a.txt": "is lost"}), "m", models, **QUICK | {"min_count": 9})
    wordkin.build(docs, "m", models, **QUICK | {"keep_documents": False})
    assert texts_of(models, "m") == expected


def test_drift_grows_with_writes_until_the_model_is_learnt_again(folder, tmp_path):
    models, docs = tmp_path / "models", folder({f"{w}.txt": f"das {w}" for w in "abcd"})
    space = wordkin.build(docs, "m", models, language="de", **QUICK)
    assert figures_of(space).drift.share == 0
    space.put_documents([{"id": "a.txt", "text": "das zebra"}, {"id": "e", "text": "das okapi"}])
    space.delete_document("b.txt")
    assert dict(figures_of(space).drift) == {"added": 1, "changed": 1, "removed": 1, "share": 0.6}
    learnt = wordkin.build(None, "m", models, from_documents=True, workers=1)
    assert set(learnt.entries) == {"das", "zebra", "okapi", "c", "d"}
    assert (learnt.language.code, figures_of(learnt).drift.share) == ("de", 0)
