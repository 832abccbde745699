"""How long each POST route's largest and worst bodies hold up /health, and the memory they take.

Needs Linux. Exits with 1 if a wait passes 100 ms. The models folder is only read.
"""

import argparse
import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple

import psutil

import wordkin
from listening import wordkin_serving
from measure import print_table

sys.path.append(str(Path(__file__).parents[2]))
from tests.routes import examples

LONGEST_WAIT_MS = 100
LARGEST = 60_000_000  # bytes, just within the default limit


class Outcome(NamedTuple):
    body: str
    size: int
    status: int | None  # None if the caller left
    wait_ms: float
    cpu_ms: float  # the most that the server used during one wait: a busy machine adds nothing
    memory: float  # the growth of the server and its pool, over the body's size


def bodies(example, words):
    """Each is a name and its JSON: refused ones first, and then large ones that may be valid."""

    def changed(places, change):
        return json.dumps(example.changed(places, change).fields)

    lists, text = example.places(list)[:1], example.places(str)[-1:]
    start = json.dumps(example.fields)[:-1]
    if lists:
        yield "a million items", changed(lists, lambda _: ["cat"] * 1_000_000)
        yield "300,000 integers", changed(lists, lambda _: [0] * 300_000)
    yield "15 million lists", f'{start}, "x": [{"[]," * 15_000_000}[]]}}'
    yield "lists of 9,000 numbers", f'{start}, "x": {json.dumps([[0] * 9000] * 2000)}}}'
    yield "one long string", changed(text, lambda _: "a" * LARGEST)
    yield "unfinished", start.ljust(LARGEST)
    yield "padded", f"{start}}}".ljust(LARGEST)
    yield "2,000 rare words", changed(text, lambda _: " ".join(words[-2000:]))
    if lists:
        yield "9,000 items", changed(lists, lambda items: items[:1] * 9000)


def post(port, path, body, patience):
    with closing(HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        connection.request("POST", path, body)
        connection.sock.settimeout(patience)
        with suppress(TimeoutError):
            answer = connection.getresponse()
            while answer.read(2**20):
                pass
            return answer.status
    return None


def cpu_ms(pid):
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e6


def peaks(pid, reset=False):
    found = {}
    for process in [psutil.Process(pid), *psutil.Process(pid).children()]:
        with suppress(OSError, IndexError):
            if reset:
                Path(f"/proc/{process.pid}/clear_refs").write_text("5")
            status = Path(f"/proc/{process.pid}/status").read_text()
            found[process.pid] = int(status.split("VmHWM:")[1].split()[0]) * 1024
    return found


def measure(server, path, name, body, patience):
    post(server.port, path, b"{}".ljust(300_000), 120)  # the last body may have ended the pool
    before, waits, used = peaks(server.pid, reset=True), [], []
    with (
        ThreadPoolExecutor(1) as caller,
        closing(HTTPConnection("127.0.0.1", server.port)) as probe,
    ):
        answered = caller.submit(post, server.port, path, body, patience)
        while not (waits and answered.done()):
            started, cpu = time.perf_counter(), cpu_ms(server.pid)
            probe.request("GET", "/health")
            probe.getresponse().read()
            waits.append((time.perf_counter() - started) * 1000)
            used.append(cpu_ms(server.pid) - cpu)
            time.sleep(0.005)
    after = peaks(server.pid)
    growth = sum(after[pid] - before[pid] for pid in before.keys() & after.keys())
    return Outcome(name, len(body), answered.result(), max(waits), max(used), growth / len(body))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("--models", type=Path, default=Path("models"))
    parser.add_argument("--routes", nargs="+", help="by default, every POST route")
    parser.add_argument("--patience", type=float, default=5, help="seconds until a caller leaves")
    parser.add_argument("--verbose", action="store_true", help="print each body's figures")
    options = parser.parse_args()
    words, rows = list(wordkin.load(options.name, options.models).entries), []
    with wordkin_serving(options.models, options.name) as server:
        for example in examples():
            if example.method != "POST" or example.path not in (options.routes or [example.path]):
                continue
            outcomes = []
            for name, body in bodies(example, words):
                outcomes.append(
                    measure(server, example.path, name, body.encode(), options.patience)
                )
                if options.verbose:
                    print(example.path, outcomes[-1], flush=True)
            rows.append(summary(example.path, outcomes))
            print(*rows[-1], file=sys.stderr)
    heads = ["route", "longest wait, ms", "with", "server's CPU in a wait, ms", "memory", "with"]
    print_table(heads, rows)
    sys.exit(max(row[1] for row in rows) > LONGEST_WAIT_MS)


def summary(path, outcomes):
    slowest = max(outcomes, key=lambda one: one.wait_ms)
    refused = [one for one in outcomes if one.status == 422 and one.size > 500_000]
    largest = max(refused, key=lambda one: one.memory)
    busiest = round(max(one.cpu_ms for one in outcomes))
    return (
        path,
        round(slowest.wait_ms),
        slowest.body,
        busiest,
        f"{largest.memory:.1f}x",
        largest.body,
    )


if __name__ == "__main__":
    main()
