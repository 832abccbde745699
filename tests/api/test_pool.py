import asyncio
import os
import time
from contextlib import closing

import pytest

from tests.serving import client
from wordkin.api.pool import Pool
from wordkin.api.problems import Crash, Overloaded
from wordkin.errors import LimitExceeded, UnknownWord


def identify(space):
    print("a stray line")
    return os.getpid(), space.label


def look_up(space, word):
    return space.id_of(word)


def fail(space, word):
    raise KeyError(word)


def wait_for(space, path):
    while not path.exists():
        time.sleep(0.01)


def die(space):
    os._exit(7)


def test_work_runs_elsewhere_and_failures_cost_only_their_own_request(space, tmp_path):
    async def scenario(pool):
        pid, label = await pool.run(space, identify, (), {})
        assert label == space.label
        assert pid != os.getpid()
        with pytest.raises(UnknownWord) as unknown:
            await pool.run(space, look_up, ("catt",), {})
        assert "cat" in unknown.value.suggestions
        with pytest.raises(Crash, match=r"fail.*KeyError") as crash:
            await pool.run(space, fail, (), {"word": "private"})
        assert "private" not in str(crash.value)

        running = asyncio.create_task(pool.run(space, wait_for, (tmp_path / "go",), {}))
        queued = asyncio.create_task(pool.run(space, identify, (), {}))
        await asyncio.sleep(0)
        with pytest.raises(Overloaded):
            await pool.run(space, identify, (), {})
        (tmp_path / "go").touch()
        assert await asyncio.gather(running, queued) == [None, (pid, label)]

        died, after = await asyncio.gather(
            pool.run(space, die, (), {}),
            pool.run(space, look_up, ("cat",), {}),
            return_exceptions=True,
        )
        assert "status 7" in str(died)
        assert after == space.id_of("cat")

    with closing(Pool(1, 1, 60, set)) as pool:
        asyncio.run(scenario(pool))


def test_a_request_is_stopped_at_the_time_limit(space, tmp_path):
    with closing(Pool(1, 0, 0.1, set)) as pool, pytest.raises(LimitExceeded, match="MAX_SECONDS"):
        asyncio.run(pool.run(space, wait_for, (tmp_path / "never",), {}))


def test_a_full_pool_answers_503_while_light_requests_go_on(models, space, tmp_path):
    with client(models, pool_size=1, pool_queue=0) as http:
        pool = http.app.state.service.pool
        http.portal.start_task_soon(pool.run, space, wait_for, (tmp_path / "go",), {})
        assert http.get("/similar?word=cat").status_code == 200
        refused = http.post("/similar", json={"items": [{"word": "cat"}] * 50})
        (tmp_path / "go").touch()
    assert (refused.status_code, refused.json()["code"]) == (503, "overloaded")
    assert refused.headers["retry-after"] == "1"
