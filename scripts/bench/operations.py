"""A server in service: its start, swaps under load, a saturated pool, and four workers' memory.

Needs wrk, and Linux for PSS. The models folder is only read.
"""

import argparse
import json
import random
import statistics
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from threading import Event

import httpx
import psutil

import wordkin
from listening import listening
from load import Load, every_word
from measure import print_table
from wordkin.store import catalog

SWAPS = 20


class Stage:
    """A models folder of links to one version."""

    def __init__(self, space, work):
        self.source, self.models = space.stored.folder, work
        self.words, self.size = space.entries, space.manifest.size
        self.versions = 0
        self.publish()

    def publish(self):
        self.versions += 1
        folder = self.models / "m" / f"v{self.versions}"
        folder.mkdir(parents=True)
        for file in self.source.iterdir():
            (folder / file.name).symlink_to(file.resolve())
        catalog.make_current(folder)
        return f"m@{folder.name}"

    @contextmanager
    def server(self, workers=1):
        command = ("-m", "wordkin", "serve", "--models", self.models, "--workers", workers)
        with listening(*command) as server, server.client() as http:
            yield server, http, psutil.Process(server.pid)


def start(stage):
    seconds = []
    for _ in range(5):
        with stage.server() as (server, _, _):
            seconds.append(server.seconds_to_ready)
    yield "start to ready, median of 5", f"{statistics.median(seconds):.2f} s"


def swaps(stage):
    with stage.server() as (server, http, process):
        load, delays, footprints = Load(server, every_word(stage.words), 600, 8), [], []
        try:
            for _ in range(SWAPS):
                label, published = stage.publish(), time.perf_counter()
                while http.get("/models").json()["models"][0]["model"] != label:
                    time.sleep(0.02)
                delays.append(time.perf_counter() - published)
                footprints.append(footprint(process))
        finally:
            load.stop()
        requests, failed, *_ = load.outcome()
    yield f"{SWAPS} swaps under load: failed requests", f"{failed} of {requests:,}"
    yield "the slowest swap", f"{max(delays):.1f} s"
    for measure in footprints[0]:
        series = (f"{footprints[swap - 1][measure]:,}" for swap in (2, 10, SWAPS))
        yield f"{measure} after swaps 2, 10 and {SWAPS}", ", ".join(series)


def footprint(process):
    memory = process.memory_info()
    mapped = [area for area in process.memory_maps(grouped=False) if area.path.endswith(".npy")]
    return {
        "heap (MB)": round((memory.rss - memory.shared) / 1e6),
        "open files": process.num_fds(),
        "mapped arrays": len(mapped),
    }


def saturation(stage, seconds=10, callers=80):
    chance, stop, statuses = random.Random(0), Event(), Counter()
    weights = [1 / rank for rank in range(1, len(stage.words) + 1)]

    def prose(length):
        words = chance.choices(stage.words, weights, k=length)
        return " ".join(f"{' '.join(words[at : at + 20])}." for at in range(0, length, 20))

    sources = [prose(5_000) for _ in range(10)]
    body = json.dumps({"text": prose(4_000) + sources[0][:7_000], "sources": sources})

    def keep_asking(http):
        while not stop.is_set():
            with suppress(httpx.TransportError):  # the server is stopped under the last ones
                answer = http.post("/reuse", content=body)
                statuses[answer.status_code] += 1
                stop.wait(int(answer.headers.get("retry-after", 0)))

    with ThreadPoolExecutor(callers) as threads, stage.server() as (server, http, process):
        try:
            for _ in range(callers):
                threads.submit(keep_asking, http)
            time.sleep(3)
            routes = {"/health": ["/health"], "/similar": every_word(stage.words)}
            loads = [Load(server, paths, seconds, 2) for paths in routes.values()]
            results = [load.outcome() for load in loads]
        finally:
            stop.set()
            process.kill()  # rather than wait for the queue to drain
    for route, (requests, failed, _, p99) in zip(routes, results, strict=True):
        yield f"p99 of {route}, pool saturated", f"{p99:.1f} ms ({failed} of {requests:,} failed)"
    yield "/reuse meanwhile, by status", ", ".join(f"{s}: {n}" for s, n in sorted(statuses.items()))


def sharing(stage):
    yield "the model on disk", f"{stage.size / 1e6:,.0f} MB"
    for workers in (1, 4):
        with stage.server(workers) as (server, http, process):
            Load(server, every_word(stage.words), 8, 64).outcome()
            # An analogy reads every vector, in the pool of whichever worker takes it.
            analogy = dict(zip("abc", stage.words[100:], strict=False))
            with ThreadPoolExecutor(8) as threads:
                ask = partial(http.get, params=analogy, headers={"connection": "close"})
                assert all(answer.is_success for answer in threads.map(ask, ["/analogy"] * 200))
            family = [process, *process.children(recursive=True)]
            areas = [area for member in family for area in member.memory_maps()]
        model = [area for area in areas if area.path.startswith(str(stage.source.resolve()))]
        total, shared, unshared = (
            sum(sizes) / 1e6
            for sizes in ([a.pss for a in areas], [a.pss for a in model], [a.rss for a in model])
        )
        yield (
            f"PSS of --workers {workers} ({len(family)} processes)",
            f"{total:,.0f} MB, of which the model is {shared:,.0f} (unshared: {unshared:,.0f})",
        )


def main():
    trials = {trial.__name__: trial for trial in (start, swaps, saturation, sharing)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=Path, default=Path("models"))
    parser.add_argument("--model", required=True)
    parser.add_argument("--only", choices=trials, action="append")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        stage = Stage(wordkin.load(options.model, options.models), Path(work))
        rows = [row for name in options.only or trials for row in trials[name](stage)]
    print_table(["what", "measured"], rows)


if __name__ == "__main__":
    main()
