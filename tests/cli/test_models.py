import os
import time

import pytest
from typer.testing import CliRunner

import wordkin
from tests.versions import DAMAGE, copy_version, flip_a_byte
from wordkin.cli.main import make_app
from wordkin.store import catalog, publishing


@pytest.fixture
def folder(space, tmp_path):
    for number in range(1, 5):
        copy_version(space.stored.folder, tmp_path / "models", "m", f"v{number}")
    return tmp_path / "models"


@pytest.fixture
def run(folder):
    return lambda line: CliRunner().invoke(
        make_app(["models"]), ["models", *line.split(), "--models", str(folder)]
    )


def test_use_switches_and_list_shows_it(run, folder):
    assert run("use m@v2").exit_code == run("use m v3").exit_code == 0
    assert wordkin.load("m", folder).label == "m@v3"
    rows = run("list").output.splitlines()
    assert [row[:6] for row in rows] == ["  m@v1", "  m@v2", "* m@v3", "  m@v4"]
    assert "16 dimensions" in rows[0]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("use m", "Say which version"),
        ("use m@v9", "no version 'v9'"),
        ("use m@v1", "checksum"),
        ("list other", "no model 'other'"),
        ("verify other", "no model 'other'"),
        ("prune ../models --min-age 0", "no model"),
        ("prune --min-age soon", "no length of time"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(run, folder, line, cause):
    flip_a_byte(folder / "m" / "v1")
    assert cause in str(run(line).exception)
    assert catalog.current(folder, "m") == "v4"
    assert len(catalog.versions(folder, "m")) == 4


@pytest.mark.parametrize("damage", DAMAGE)
def test_verify_finds_damage_and_passes_over_leftovers(run, folder, damage):
    (folder / "m" / ".build-dead").mkdir()
    assert run("verify").exit_code == 0
    damage(folder / "m" / "v2")
    result = run("verify m")
    assert result.exit_code == 1
    assert DAMAGE[damage] in result.output
    assert result.output.count("is sound") == 3
    assert run("verify m@v3").exit_code == run("list").exit_code == 0


def test_verify_finds_a_current_version_that_is_gone(run, folder):
    (folder / "m" / "current").write_text("v9")
    assert run("verify").exit_code == 1


def test_prune_spares_the_current_the_newest_and_the_young(run, folder):
    run("use m@v1")
    for version in ("v1", "v2", "v4"):
        os.utime(folder / "m" / version, (time.time() - 7200,) * 2)
    assert "Would remove m@v2" in run("prune --keep 1 --dry-run").output
    assert "Removed" not in run("prune --keep 1 --min-age 3h").output
    assert len(catalog.versions(folder, "m")) == 4
    assert "Kept m@v3" in run("prune --keep 1").output
    assert catalog.versions(folder, "m") == ["v1", "v3", "v4"]
    run("prune m --keep 0 --min-age 0")
    assert sorted(path.name for path in (folder / "m").iterdir()) == ["current", "v1"]


def test_prune_keeps_the_way_back_from_a_damaged_current_version(run, folder):
    flip_a_byte(folder / "m" / "v4")
    assert "Nothing of m was pruned" in str(run("prune --keep 0 --min-age 0").exception)
    assert len(catalog.versions(folder, "m")) == 4


def test_prune_clears_shards_and_dead_builds_but_not_a_live_one(run, folder, corpus):
    for _ in range(2):
        newest = wordkin.build(corpus, "grows", folder, dim=4, updatable=True)
    shards = catalog.shards_home(folder) / "grows"
    with publishing.draft(folder, "grows") as live:
        for parent in (folder / "grows", shards):
            (parent / ".build-dead").mkdir()
        run("prune grows --keep 1 --min-age 0")
        assert list((folder / "grows").glob(".build-*")) == [live]
    assert [path.name for path in shards.iterdir()] == [newest.stored.version]
