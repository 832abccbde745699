"""New versions, rollbacks and damaged versions under a running application."""

import gc
import json
import shutil
import weakref
from datetime import timedelta

import pytest

from tests.serving import client, wait_until
from tests.versions import DAMAGE, copy_version, cut_short, flip_a_byte, lose_a_file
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


def test_models_come_and_go_and_the_default_stays(http, publish, tmp_path):
    publish("v1", name="another")
    assert served(http, model="another") == "another@v1"
    assert served(http) == "m@v1"
    assert http.get("/models").json()["default"] == "m"
    with client(tmp_path) as started_with_two:
        assert "another, m" in ask(started_with_two).json()["detail"]
    shutil.rmtree(tmp_path / "another")
    assert ask(http, model="another").json()["code"] == "unknown_model"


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


@pytest.mark.parametrize("damage", [*DAMAGE, shutil.rmtree])
def test_a_start_with_a_damaged_version_serves_the_newest_sound_one(
    publish, tmp_path, capfd, damage
):
    publish("v2")
    flip_a_byte(publish("v3"))
    damage(publish("v4"))
    with client(tmp_path, default_model="m") as http:
        assert (served(http), http.get("/ready").status_code) == ("m@v2", 200)
        assert 'outcome="refused"} 1.0' in http.get("/metrics").text
    [line] = [json.loads(one) for one in capfd.readouterr().err.splitlines() if "refused" in one]
    assert (line["level"], line["serving"], "v4" in line["reason"]) == ("error", "m@v2", True)


@pytest.mark.parametrize("damage", [flip_a_byte, cut_short, lose_a_file])
def test_the_request_after_a_served_version_is_damaged_gets_a_sound_one(publish, tmp_path, damage):
    folder = publish("v2")
    with client(tmp_path, reload_seconds=600) as http:
        assert served(http) == "m@v2"
        damage(folder)
        assert served(http) == "m@v1"
        assert ask(http, model="m@v2").json()["code"] == "damaged_model"
        damage(tmp_path / "m" / "v1")
        assert ask(http).status_code == http.get("/ready").status_code == 503


def test_a_pinned_default_is_never_replaced_and_is_unready_while_damaged(publish, tmp_path):
    publish("v2")
    with client(tmp_path, default_model="m@v1", reload_seconds=0.02, max_pinned=1) as http:
        flip_a_byte(tmp_path / "m" / "v1")
        assert ask(http).json()["code"] == "damaged_model"
        for version in ("v3", "v4"):
            publish(version)
            wait_until(lambda version=version: served(http, model="m") == f"m@{version}")
        assert ask(http).status_code == http.get("/ready").status_code == 503
        flip_a_byte(tmp_path / "m" / "v1")
        wait_until(lambda: http.get("/ready").status_code == 200)
        assert served(http, model="m@v2") == "m@v2"
        assert http.get("/ready").status_code == 200
        assert served(http) == "m@v1"


def test_pruned_versions_stop_at_once_and_new_permissions_stop_nothing(publish, tmp_path):
    publish("v2")
    with client(tmp_path, reload_seconds=600) as http:
        assert (served(http, model="m@v1"), served(http)) == ("m@v1", "m@v2")
        folder = publish("v3")
        maintenance.prune(tmp_path, "m", keep=1, min_age=timedelta(0))
        assert [ask(http, model=f"m@{v}").status_code for v in ("v1", "v2")] == [404, 404]
        loaded = http.app.state.service.registry.current["m"]
        for path in folder.iterdir():
            path.chmod(0o444)
        assert served(http) == "m@v3"
        assert http.app.state.service.registry.current["m"] is loaded


def test_a_name_cannot_leave_the_models_folder(space, tmp_path):
    copy_version(space.stored.folder, tmp_path / "served", "m", "v1")
    copy_version(space.stored.folder, tmp_path, "private", "v1")
    names = ["../private", "../private@v1", "m@../../private/v1", str(tmp_path / "private")]
    with client(tmp_path / "served") as http:
        for name in [*names, "..@private", "m@", "@", "m\0", "m" * 5000, "\U00020000" * 60]:
            assert ask(http, model=name).json()["code"] == "unknown_model", name
