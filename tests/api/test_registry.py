"""New versions, rollbacks and damaged versions under a running application."""

import gc
import json
import os
import shutil
import weakref

import pytest

from tests.serving import client, wait_until
from tests.versions import DAMAGE, copy_version, cut_short
from wordkin.errors import WordkinError
from wordkin.store import catalog, maintenance


@pytest.fixture
def publish(space, tmp_path):
    def publish(version, name="m", **options):
        return copy_version(space.stored.folder, tmp_path, name, version, **options)

    publish("v1")
    return publish


@pytest.fixture
def http(publish, tmp_path):
    with client(tmp_path, reload_seconds=0.02, max_pinned=2) as http:
        yield http


def ask(http, **params):
    return http.get("/similar", params={"word": "cat", **params})


def served(http, **params):
    return ask(http, **params).json().get("model")


def test_a_new_version_and_a_rollback_are_followed_and_the_old_one_freed(http, publish, tmp_path):
    assert served(http) == "m@v1"
    first = weakref.ref(http.app.state.service.registry.current["m"])
    publish("v2")
    wait_until(lambda: served(http) == "m@v2")
    gc.collect()
    assert first() is None
    assert served(http, model="m@v1") == "m@v1"
    maintenance.use(tmp_path, "m@v1")
    wait_until(lambda: served(http) == "m@v1")
    wait_until(lambda: 'reloads_total{model="m",outcome="loaded"} 2.0' in http.get("/metrics").text)


def test_a_damaged_version_is_refused_once_and_served_when_mended(publish, tmp_path, space, capfd):
    with client(tmp_path, reload_seconds=0.02) as http:
        assert 'reloads_total{model="m",outcome="refused"} 0.0' in http.get("/metrics").text
        for number, (damage, reason) in enumerate(DAMAGE.items(), 1):
            folder = publish(f"w{number}", current=False)
            damage(folder)
            catalog.make_current(folder)
            refusals = f'outcome="refused"}} {number}.0'
            wait_until(lambda refusals=refusals: refusals in http.get("/metrics").text)
            assert served(http) == "m@v1"
            pinned = ask(http, model=f"m@w{number}")
            assert (pinned.status_code, pinned.json()["code"]) == (503, "damaged_model")
            lines = map(json.loads, capfd.readouterr().err.splitlines())
            [line] = [line for line in lines if line["event"] == "version refused"]
            assert reason in line["reason"]
            assert line["serving"] == "m@v1"
        shutil.copytree(space.stored.folder, folder, dirs_exist_ok=True)
        wait_until(lambda: served(http) == "m@w5")


@pytest.mark.parametrize("pointer", [b"", b"v9\n", b"../m/v1", b"\xff\x00"])
def test_a_bad_pointer_leaves_the_old_version_serving(http, tmp_path, pointer):
    (tmp_path / "m" / "current").write_bytes(pointer)
    wait_until(lambda: 'outcome="refused"} 1.0' in http.get("/metrics").text)
    assert served(http) == "m@v1"


def test_only_the_latest_pinned_versions_stay_loaded(http, publish):
    for version in "abc":
        publish(version, current=False)
    for version in "abac":
        assert served(http, model=f"m@{version}") == f"m@{version}"
    assert {folder.name for folder in http.app.state.service.registry.folders()} == {"v1", "a", "c"}


def test_models_come_and_go(http, publish, tmp_path):
    publish("v1", name="other")
    assert served(http, model="other") == "other@v1"
    assert "m, other" in ask(http).json()["detail"]
    shutil.rmtree(tmp_path / "other")
    wait_until(lambda: served(http) == "m@v1")
    assert ask(http, model="other").json()["code"] == "unknown_model"


def test_an_empty_server_is_healthy_and_gets_ready_with_its_first_model(space, tmp_path):
    with client(tmp_path, allow_empty=True, reload_seconds=0.02) as http:
        assert http.get("/health").status_code == 200
        assert http.get("/ready").json()["code"] == ask(http).json()["code"] == "not_ready"
        copy_version(space.stored.folder, tmp_path, "m", "v1")
        wait_until(lambda: http.get("/ready").status_code == 200)
        assert served(http) == "m@v1"


def test_a_default_may_be_pinned_and_one_damaged_model_stops_no_other(publish, tmp_path):
    publish("v2")
    cut_short(publish("v1", name="broken"))
    with client(tmp_path, default_model="m@v1") as http:
        assert served(http) == "m@v1"
        assert ask(http, model="broken").json()["code"] == "damaged_model"
    with pytest.raises(WordkinError, match="broken@v1 is damaged"):
        client(tmp_path, default_model="broken").__enter__()


def test_a_large_version_is_withdrawn_if_its_checksums_fail_after_the_start(publish, tmp_path):
    folder, size = publish("v2"), 101_000_000
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["parts"]["vectors"]["unit"]["size"] = size
    (folder / "manifest.json").write_text(json.dumps(manifest))
    os.truncate(folder / "vectors.unit.npy", size)
    with client(tmp_path) as http:
        wait_until(lambda: http.get("/ready").status_code == 503)
        assert "checksum" in ask(http).json()["detail"]


def test_a_name_cannot_leave_the_models_folder(space, tmp_path):
    copy_version(space.stored.folder, tmp_path / "served", "m", "v1")
    copy_version(space.stored.folder, tmp_path, "private", "v1")
    names = ["../private", "../private@v1", "m@../../private/v1", str(tmp_path / "private")]
    with client(tmp_path / "served") as http:
        for name in [*names, "..@private", "m@", "@", "m\0", "m" * 5000, "\U00020000" * 60]:
            assert ask(http, model=name).json()["code"] == "unknown_model", name
