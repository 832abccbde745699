"""Workers, a memory budget and a cluster change how a build runs, and never its result."""

import json
import re
import socket
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

import wordkin
from tests.pipeline.oracles import checksums
from wordkin.pipeline.corpus import reading
from wordkin.pipeline.count import stretches
from wordkin.pipeline.runtime import blocks, budget
from wordkin.pipeline.runtime.progress import Progress
from wordkin.pipeline.runtime.runner import Runner, thread_map

OPTIONS = {"dim": 20, "min_count": 3}
COUNTS = ("vocabulary", "terms", "window_counts", "adjacent_counts")


@pytest.fixture(scope="module")
def zipf_file(zipf_file, tmp_path_factory):
    """With two terms and an abbreviation."""
    lines = zipf_file.read_text().split("\n")
    for number in range(0, 4400, 55):
        lines[number] += " for the foreign key, in a write-ahead log (WAL)."
    path = tmp_path_factory.mktemp("with-terms") / "zipf.txt"
    path.write_text("\n".join(lines))
    return path


@pytest.fixture(scope="module")
def local(zipf_file, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reading, "SHARD_BYTES", 150_000)
        patch.setattr(stretches, "STRETCH_TOKENS", 70_000)
        patch.setattr(blocks, "BLOCK_CELLS", 200_000)
        yield wordkin.build(zipf_file, "m", tmp_path_factory.mktemp("local"), **OPTIONS)


@pytest.mark.parametrize("resources", [{"workers": 1}, {"workers": 5}, {"memory": "900MB"}])
def test_every_file_is_the_same(local, zipf_file, tmp_path, resources):
    space = wordkin.build(zipf_file, "m", tmp_path, **OPTIONS, **resources)
    assert checksums(space) == checksums(local)
    assert space.manifest.space_id == local.manifest.space_id


def test_the_corpus_of_these_tests_has_terms(local):
    assert local.abbreviations[local.id_of("wal")] == [local.id_of("write-ahead log")]
    assert local.count_of(local.id_of("foreign key")) == 80


def test_a_build_never_holds_all_of_its_pieces_open(corpus, tmp_path):
    """A mapped piece takes a descriptor and pages, which would both grow with the corpus."""
    script = f"""
import resource, wordkin
from wordkin.pipeline.corpus import reading
from wordkin.pipeline.count import stretches
reading.SHARD_BYTES = {corpus.stat().st_size // 100}
stretches.STRETCH_TOKENS = 1
resource.setrlimit(resource.RLIMIT_NOFILE, (80, 80))
wordkin.build({str(corpus)!r}, "m", {str(tmp_path)!r}, dim=8, workers=2)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_too_small_a_budget_is_refused_with_one_that_does(corpus, tmp_path):
    with pytest.raises(wordkin.InputError, match="at least --memory") as refusal:
        wordkin.build(corpus, "m", tmp_path, memory="100MB")
    least = re.search(r"\d+MB", str(refusal.value))[0]
    assert wordkin.build(corpus, "m", tmp_path, memory=least).entries


def test_a_budget_must_hold_the_vectors():
    with pytest.raises(wordkin.InputError, match="1,000,000 words at 300 dimensions"):
        budget.affordable_workers(1_200_000_000, None, 1_000_000, 300)


@pytest.mark.parametrize(
    ("memory", "words", "workers"),
    [(1.4e9, 0, 3), (1.7e9, 195_000, 1), (1.6e9, 86_000, 3), (11e9, 10**6, 3), (9e9, 500, 8)],
)
def test_workers_get_what_the_vectors_leave(memory, words, workers):
    assert budget.affordable_workers(int(memory), 8, words, 300) == workers


@pytest.mark.parametrize(("tokens", "least"), [(4_500_000, 900), (10**10, 1100)])
def test_a_budget_must_hold_the_text_however_few_its_words(tokens, least):
    with pytest.raises(wordkin.InputError, match=f"tokens. Give at least --memory {least}MB"):
        budget.affordable_workers(800_000_000, 1, 1000, 300, tokens=tokens)


def test_an_update_needs_room_for_the_old_basis():
    assert budget.affordable_workers(1_030_000_000, 1, 93_512, 300) == 1
    with pytest.raises(wordkin.InputError, match="at least --memory 1150MB"):
        budget.affordable_workers(1_030_000_000, 1, 93_512, 300, updating=True)


def test_a_narrowed_runner_runs_no_more_tasks_at_once(tmp_path):
    running, pairs = set(), threading.Barrier(2)

    def crowd(number):
        running.add(number)
        pairs.wait(30)
        time.sleep(0.02)
        size = len(running)
        pairs.wait(30)
        running.remove(number)
        return size

    with thread_map(6) as pool:
        runner = Runner(tmp_path, pool, pool, Progress(), 6).narrowed(2)
        assert runner.run(crowd, range(12)) == runner.run(crowd, range(12), local=True) == [2] * 12


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder, processes = tmp_path_factory.mktemp("dask"), []

    def start(*arguments):
        common = ["--host", "127.0.0.1", "--scheduler-file", "scheduler.json", "--no-dashboard"]
        common += ["--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *common]
        processes.append(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port", "0")
        for _ in range(2):
            start("worker", "--nthreads", "1", "--no-nanny")
        yield wait_for_two_workers(folder / "scheduler.json"), processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def wait_for_two_workers(scheduler_file):
    from distributed import Client

    for _ in range(600):
        if scheduler_file.exists() and scheduler_file.read_text().rstrip().endswith("}"):
            break
        time.sleep(0.1)
    address = json.loads(scheduler_file.read_text())["address"]
    with Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=60)
    return address


class Killer(Progress):
    """Kills a worker once the counting is under way."""

    def __init__(self, worker):
        super().__init__()
        self.worker, self.stage_name = worker, None

    def show_start(self, stage):
        self.stage_name = stage

    def show_step(self, done, total):
        if self.stage_name == "count":
            self.worker.kill()


@pytest.mark.parametrize("kill", [False, True], ids=["whole", "losing a worker"])
def test_a_cluster_gives_the_local_result(local, cluster, zipf_file, tmp_path, kill):
    address, workers = cluster
    progress = Killer(workers[0]) if kill else Progress()
    space = wordkin.build(
        zipf_file.as_uri(), "m", tmp_path, scheduler=address, progress=progress, **OPTIONS
    )
    assert checksums(space, *COUNTS) == checksums(local, *COUNTS)
    np.testing.assert_allclose(space.dense.unit, local.dense.unit, atol=1e-4)
    assert (workers[0].poll() is not None) == kill


def test_an_unreachable_scheduler_is_a_clear_error(corpus, tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(wordkin.InputError, match=f"No Dask scheduler answers at {address}"):
            wordkin.build(corpus, "m", tmp_path, scheduler=address)
    assert not list(tmp_path.iterdir())
