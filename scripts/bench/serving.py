"""/similar under load against gensim behind FastAPI, and answers against brute force.

    python scripts/bench serving --models DIR --model NAME

Needs wrk. Each server has one worker and the same vectors, and is asked about the words in a
shuffled order, so that none recurs while its answer is still cached.
"""

import argparse
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import psutil
from joblib import cpu_count
from threadpoolctl import threadpool_limits

import wordkin
from listening import Listening, listening, wordkin_serving
from load import Load, every_word
from measure import print_table
from wordkin.space import Space

K = 10
TURN_SECONDS = 2


def serve_gensim(space: Space, port: int, threads: int) -> None:
    import uvicorn
    from fastapi import FastAPI
    from gensim.models import KeyedVectors

    vectors = KeyedVectors(space.dense.unit.shape[1])
    vectors.add_vectors(space.entries, space.dense.unit)
    vectors.norms = np.ones(len(vectors), np.float32)
    app = FastAPI()

    @app.get("/ready")
    async def empty() -> dict[str, str]:
        return {}

    @app.get("/similar")
    async def similar(word: str, k: int = K) -> list[tuple[str, float]]:
        return vectors.most_similar(word, topn=k)

    threadpool_limits(threads)
    uvicorn.run(app, port=port, access_log=False, log_level="warning")


def under_load(server: Listening, paths: list[str]) -> tuple[float, float]:
    """Requests a second, and the server's CPU seconds for each."""
    process = psutil.Process(server.pid)
    before = sum(process.cpu_times()[:2])
    outcome = Load(server, paths, TURN_SECONDS, 16).outcome()
    cpu = sum(process.cpu_times()[:2]) - before
    if outcome.failed:
        raise SystemExit(f"{outcome.failed} requests failed.")
    return outcome.requests / outcome.seconds, cpu / outcome.requests


def throughput(space: Space, arguments: argparse.Namespace) -> None:
    """The servers take short turns, since a shared host's speed drifts."""
    paths = every_word(space.entries)
    shares = space.probabilities.astype(np.float64) / space.probabilities.sum(dtype=np.float64)
    drawn = np.random.default_rng(0).choice(len(shares), len(shares), p=shares)
    by_frequency = every_word([space.entries[i] for i in drawn])
    command = [__file__, "--models", arguments.models, "--model", arguments.model]
    with ExitStack() as stack:
        ours = stack.enter_context(wordkin_serving(arguments.models, arguments.model))
        loads = {
            "wordkin /similar": (ours, paths),
            "the same, words drawn by frequency": (ours, by_frequency),
            "the same, with forms=all": (ours, [f"{path}&forms=all" for path in paths]),
        }
        for threads in sorted({1, cpu_count()}):
            theirs = stack.enter_context(listening(*command, "--threads", threads))
            loads.setdefault("an empty route", (theirs, ["/ready"]))
            loads[f"gensim most_similar, BLAS threads: {threads}"] = theirs, paths
        rounds = range(0, arguments.seconds, TURN_SECONDS)
        turns = [[under_load(*load) for load in loads.values()] for _ in rounds]
    rates = dict(zip(loads, np.median(turns, axis=0), strict=True))
    empty = rates["an empty route"][0]
    best = max(rate for name, (rate, _) in rates.items() if name.startswith("gensim"))
    print_table(
        ["server", "requests a second", "times gensim's best", "of empty", "CPU µs a request"],
        [
            [name, f"{rate:,.0f}", f"{rate / best:.1f}", f"{rate / empty:.0%}", f"{cpu * 1e6:,.0f}"]
            for name, (rate, cpu) in rates.items()
        ],
    )


def accuracy(space: Space, questions: int) -> None:
    unit, usable = space.dense.unit, space.dense.lengths > 0
    chosen = np.random.default_rng(1).choice(np.flatnonzero(usable), (questions, 3))
    outcomes: dict[str, list[tuple[float, float]]] = {}
    for batch in np.array_split(chosen, max(questions // 10, 1)):
        cosines = (unit[batch.ravel()] @ unit.T).reshape(len(batch), 3, -1)
        for ids, (a, b, c) in zip(batch, cosines, strict=True):
            words = [space.entries[i] for i in ids]
            mul = (b + 1) * (c + 1) / 4 / ((a + 1) / 2 + 0.001)
            for name, scores, method, k in [
                ("/similar", a, None, K),
                ("/similar, k=100", a, None, 100),
                ("/analogy, add", b - a + c, "add", K),
                ("/analogy, mul", mul, "mul", K),
            ]:
                for _ in range(2):  # the first reads its pages from the disk
                    started = time.perf_counter()
                    if method:
                        found = space.analogy(*words, k, method=method, forms="all").answers
                    else:
                        found = space.similar(words[0], k, metric="cosine", forms="all").neighbors
                seconds = time.perf_counter() - started
                scores = np.where(usable, scores, -np.inf)
                scores[ids if method else ids[0]] = -np.inf
                bar = np.partition(scores, -k)[-k] - 1e-6  # float32 cannot order nearer ties
                right = sum(scores[space.ids[answer.word]] >= bar for answer in found)
                outcomes.setdefault(name, []).append((right / k, seconds * 1000))
    rows = []
    for name, pairs in outcomes.items():
        recalls, times = np.array(pairs).T
        median, p95 = np.percentile(times, [50, 95])
        rows.append([name, f"{recalls.mean():.4f}", f"{median:.2f}", f"{p95:.2f}"])
    print_table(["question", "recall against brute force", "median ms", "p95 ms"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=Path, required=True)
    parser.add_argument("--model", default="default")
    parser.add_argument("--seconds", type=int, default=20, help="of load on each server")
    parser.add_argument("--questions", type=int, default=200, help="to check by brute force")
    parser.add_argument("--port", type=int, help=argparse.SUPPRESS)  # be the gensim server
    parser.add_argument("--threads", type=int, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    space = wordkin.load(arguments.model, arguments.models)
    if arguments.port:
        return serve_gensim(space, arguments.port, arguments.threads)
    print(f"{space.label}: {len(space.entries):,} words, {space.manifest.dim} dimensions\n")
    if arguments.seconds:
        throughput(space, arguments)
    if arguments.questions:
        with threadpool_limits(1):  # as in the server
            accuracy(space, arguments.questions)


if __name__ == "__main__":
    main()
