"""Nothing is answered from bytes that missed their check, and a check is not done twice."""

import json
import os
import shutil

import pytest

import wordkin
from tests.versions import copy_version, cut_short, flip_a_byte
from wordkin.store import checksums, maintenance
from wordkin.store.model import Model


@pytest.fixture
def folder(space, tmp_path):
    return copy_version(space.stored.folder, tmp_path / "models", "m", "v1")


@pytest.fixture
def read(monkeypatch, tmp_path):
    """The files that are hashed from now on. Every file counts as large, and as settled."""
    names, checksum = [], checksums.checksum
    monkeypatch.setenv("WORDKIN_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(checksums, "_REMEMBERED_BYTES", 0)
    monkeypatch.setattr(checksums, "_CLOCK_TICK_SECONDS", -1)
    monkeypatch.setattr(checksums, "checksum", lambda p: names.append(p.name) or checksum(p))
    return names


def test_a_check_is_remembered_outside_the_models_folder_until_a_file_changes(folder, read):
    files = sorted(folder.iterdir())
    wordkin.load(folder)
    assert sorted(read) == [path.name for path in files if path.suffix == ".npy"]
    assert sorted(folder.iterdir()) == files
    read.clear()
    wordkin.load(folder)
    assert read == []

    before = {path: path.stat() for path in files}
    flip_a_byte(folder)
    for path, status in before.items():
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    for _ in range(2):
        with pytest.raises(wordkin.DamagedModel, match="fails its checksum"):
            wordkin.load(folder)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda patch: patch.setenv("WORDKIN_CACHE", os.devnull),
        lambda patch: patch.setattr(checksums, "_CLOCK_TICK_SECONDS", 3600),
        lambda patch: patch.setattr(checksums, "_REMEMBERED_SECONDS", -1),
    ],
    ids=["no cache", "just written", "expired"],
)
def test_without_a_sure_memory_every_load_reads_every_file(folder, read, monkeypatch, spoil):
    spoil(monkeypatch)
    first, _ = Model(folder), Model(folder)
    assert len(read) == 2 * len(list(folder.glob("*.npy")))
    read.clear()
    Model(folder, passed=first.files.stamps)  # as a pool process does
    assert read == []


def test_decay_that_verify_finds_is_not_forgotten(folder, read, monkeypatch):
    wordkin.load(folder)
    monkeypatch.setattr(checksums, "checksum", lambda _: "as from a failing disk")
    with pytest.raises(wordkin.DamagedModel):
        wordkin.load(folder, checksums=True)
    [finding] = maintenance.check(folder.parents[1])
    assert "fails its checksum" in finding.fault
    with pytest.raises(wordkin.DamagedModel):
        wordkin.load(folder)


@pytest.mark.parametrize("damage", [flip_a_byte, cut_short])
def test_a_loaded_model_stops_answering_when_a_file_is_written_to(folder, damage):
    space = wordkin.load(folder)
    assert space.similar("cat").neighbors
    damage(folder)
    for ask in (space.similar, space.vector, space.expand):
        with pytest.raises(wordkin.DamagedModel, match="load it again"):
            ask("cat")


def test_a_loaded_model_outlives_new_permissions_and_its_folder(folder):
    space = wordkin.load(folder)
    before = space.similar("cat")
    for path in folder.iterdir():
        path.chmod(0o444)
    assert space.similar("cat") == before
    shutil.rmtree(folder)
    assert space.similar("cat") == before


def test_the_manifest_is_checked_too_whatever_its_layout(folder):
    path = folder / "manifest.json"
    manifest = json.loads(path.read_bytes())
    path.write_text(json.dumps(manifest, indent=4, sort_keys=True), newline="\r\n")
    wordkin.load(folder)
    manifest["corpus"]["tokens"] ^= 1
    path.write_text(json.dumps(manifest))
    with pytest.raises(wordkin.DamagedModel, match=r"manifest\.json fails its checksum"):
        wordkin.load(folder)
