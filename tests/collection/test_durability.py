"""Real processes that are killed, full disks and read-only mounts."""

import itertools
import multiprocessing
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import wordkin
from tests.collection.helpers import holding, mount, put, texts_of, with_own_mounts
from wordkin.collection import text_index, upkeep
from wordkin.collection.collection import collection_at, created
from wordkin.collection.store import Collection
from wordkin.text.language import Language

ROUNDS = int(os.environ.get("KILL_ROUNDS", 3))
SAMPLE = Path(__file__).parents[1] / "compatibility/format-2/models"


@pytest.fixture(scope="module")
def processes():
    """Each is forked from one that has done the imports, and has opened nothing."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    return context


def write_for_ever(model, name, acknowledged):
    """Write n replaces a pair, adds a document of its own, and is then acknowledged."""
    collection = collection_at(model)
    for n in itertools.count():
        put(collection, **dict.fromkeys([f"{name}a", f"{name}b", f"{name}-{n}"], f"{name} {n}"))
        acknowledged.send(n)


def test_no_acknowledged_write_is_lost_when_writers_are_killed(collection, processes):
    model, chance, last = collection.folder.parent, random.Random(0), {}
    (index,) = collection.folder.glob("index-*")
    for round in range(ROUNDS):
        pipes = {f"w{round}x{n}": processes.Pipe(duplex=False) for n in range(3)}
        writers = [
            processes.Process(target=write_for_ever, args=(model, name, sending))
            for name, (_, sending) in pipes.items()
        ]
        for writer in writers:
            writer.start()
        for name, (receiving, _) in pipes.items():
            assert receiving.poll(60)
            last[name] = receiving.recv()
            assert f"{name}-{last[name]}" in holding(collection, name)  # in the very next answer
        for writer in writers:
            time.sleep(chance.uniform(0, 0.05))
            writer.kill()
            writer.join()
        for name, (receiving, _) in pipes.items():
            while receiving.poll():
                last[name] = receiving.recv()
        texts = texts_of(model.parent, model.name)
        for name, n in last.items():
            done = int(texts[f"{name}a"].split()[1])
            assert done in (n, n + 1)
            assert texts[f"{name}a"] == texts[f"{name}b"] == texts[f"{name}-{done}"]
            assert len(holding(collection, name)) == done + 3
    assert "sound." in upkeep.check(model)
    assert index.exists()  # it never had to be made again


def die_at(model, method, when):
    original = getattr(text_index.Writer, method)

    def fatal(*arguments):
        if when == "after":
            original(*arguments)
        os.kill(os.getpid(), signal.SIGKILL)

    setattr(text_index.Writer, method, fatal)
    put(collection_at(model), a="new fox", c="new hen")


@pytest.mark.parametrize(
    ("method", "when", "old", "new"),
    [("commit", "after", ["a"], []), ("tidy", "before", [], ["a", "c"])],
)
def test_a_death_between_the_commits_leaves_all_or_nothing(
    collection, processes, method, when, old, new
):
    put(collection, a="old fox")
    writer = processes.Process(target=die_at, args=(collection.folder.parent, method, when))
    writer.start()
    writer.join()
    assert writer.exitcode == -signal.SIGKILL
    for _ in range(2):
        reader = Collection(collection.folder, "notes")
        assert (holding(reader, "old"), holding(reader, "new")) == (old, new)
        put(collection, later="owl")  # its passage may take the lost write's number
    assert holding(reader, "owl") == ["later"]


def on_a_full_disk(folder):
    mount("-t", "tmpfs", "-o", "size=3m", "tmpfs", folder)
    (folder / "notes").mkdir()
    collection, kept, failures = created(folder / "notes", Language()), [], set()
    ballast, words = folder / "ballast", " ".join(f"w{n}" for n in range(3000))
    for room in [0, 10, 30, 60, 100, 140, 200, 300, 1000]:  # kilobytes
        ballast.unlink(missing_ok=True)
        ballast.write_bytes(bytes(max(shutil.disk_usage(folder).free - room * 1024, 0)))
        try:
            put(collection, **{f"a{room}": f"fox {words}", f"b{room}": "fox"})
            kept += [f"a{room}", f"b{room}"]
        except wordkin.StorageFailed as error:
            failures.add("index" in str(error))
        assert holding(Collection(collection.folder, "notes"), "fox") == sorted(kept)
    assert kept and failures == {True, False}, (kept, failures)  # each of the two has run out
    assert "sound." in upkeep.check(folder / "notes")


def on_a_read_only_mount(folder):
    """The same models folder, by a path that can be written and by one that cannot."""
    models, shown = (
        shutil.copytree(SAMPLE / "kept", folder / "models/kept").parent,
        folder / "shown",
    )
    shown.mkdir()
    mount("--bind", "-o", "ro", models, shown)
    reader, before = wordkin.load("kept", shown), set(models.rglob("*"))
    assert reader.list_documents().total == len(texts_of(shown, "kept")) > 1
    assert set(models.rglob("*")) == before
    with pytest.raises(wordkin.ReadOnly):
        reader.put_documents([{"id": "a", "text": "fox"}])

    script = "import sys, wordkin; wordkin.load('kept', sys.argv[1]).put_documents([{}])"
    script = script.format({"id": "a", "text": "zebra"})
    subprocess.run([sys.executable, "-c", script, models], check=True)
    assert holding(collection_at(shown / "kept"), "zebra") == ["a"]
    with pytest.raises(wordkin.ReadOnly):
        reader.delete_document("a")

    upkeep.back_up(models, "kept", models / "backup")  # which has no log beside its database
    assert holding(collection_at(shown / "backup/kept"), "zebra") == ["a"]
    shutil.rmtree(next(models.glob("kept/.collection/index-*")))
    assert holding(Collection(shown / "kept/.collection", "kept"), "zebra") == ["a"]


def with_a_volume_in_the_folder(folder):
    models, docs = shutil.copytree(SAMPLE / "cased", folder / "models/m").parent, folder / "docs"
    (docs / "share").mkdir(parents=True)
    mount("-t", "tmpfs", "tmpfs", docs / "share")
    for name in ("a.txt", "share/b.txt"):
        (docs / name).write_text("text")
    wordkin.sync("m", docs, models)
    subprocess.run(["umount", docs / "share"], check=True)
    assert "not mounted" in wordkin.sync("m", docs, models).warnings[0]
    assert len(texts_of(models, "m")) == 2


@pytest.mark.parametrize(
    "case", [on_a_full_disk, on_a_read_only_mount, with_a_volume_in_the_folder]
)
def test_with_mounts(case, tmp_path):
    call = f"{case.__name__}(Path({str(tmp_path)!r}))"
    with_own_mounts(f"from tests.collection.test_durability import *; {call}")
