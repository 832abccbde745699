"""A server's first search, and short requests while /reuse/batch jobs fill the pool.

    python scripts/bench responsiveness --models DIR --model NAME

The model needs kept documents. Queries and essays are drawn from its words, by frequency.
"""

import argparse
import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from threading import Event

import httpx
import numpy as np
import psutil

import wordkin
from listening import wordkin_serving
from measure import print_table

ESSAYS, ESSAY_WORDS, CALLERS, REQUESTS = 100, 1_500, 6, 200


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=Path, required=True)
    parser.add_argument("--model", required=True)
    options = parser.parse_args()
    space, chance = wordkin.load(options.model, options.models), random.Random(0)
    cumulative = np.cumsum(space.probabilities).tolist()

    def words(count):
        return chance.choices(space.entries, cum_weights=cumulative, k=count)

    def essay():
        return " ".join(f"{' '.join(words(20))}." for _ in range(ESSAY_WORDS // 20))

    job, stop = json.dumps({"texts": [essay() for _ in range(ESSAYS)]}), Event()
    with (
        ThreadPoolExecutor(CALLERS) as callers,
        wordkin_serving(options.models, options.model) as server,
        server.client() as http,
    ):
        routes = {
            "search": lambda: http.post("/documents/search", json={"query": " ".join(words(6))}),
            "/analogy": lambda: http.get(
                "/analogy", params=dict(zip("abc", words(3), strict=True))
            ),
        }

        def milliseconds(ask):
            started = time.perf_counter()
            ask().raise_for_status()
            return (time.perf_counter() - started) * 1000

        def spread(ask):
            times = [milliseconds(ask) for _ in range(REQUESTS)]
            return ", ".join(f"{ms:.1f}" for ms in np.percentile(times, [50, 95, 100]))

        def keep_sending():
            with suppress(httpx.TransportError):  # the server is stopped under the last ones
                while not stop.is_set():
                    http.post("/reuse/batch", content=job).raise_for_status()

        http.get("/health")
        first = [f"{milliseconds(ask):.1f}" for ask in routes.values()]
        idle = [spread(ask) for ask in routes.values()]
        sending = [callers.submit(keep_sending) for _ in range(CALLERS)]
        try:
            time.sleep(5)
            busy = [spread(ask) for ask in routes.values()]
            for caller in filter(lambda one: one.done(), sending):
                caller.result()  # a refused job would have left the pool idle
        finally:
            stop.set()
            process = psutil.Process(server.pid)
            for one in [*process.children(), process]:
                one.kill()  # rather than wait for the queue to drain
    print(f"Ready in {server.seconds_to_ready:.1f} s.\n")
    print_table(
        ["ms", "first", "idle: median, p95, most", "pool full: the same"],
        list(zip(routes, first, idle, busy, strict=True)),
    )


if __name__ == "__main__":
    main()
