"""A live collection: the times of writes, syncs and searches, and the dense index's recall.

    python scripts/bench collection --work DIR --corpus wiki-40m.txt [--passages 1000000]
    python scripts/bench collection --work DIR --corpus wiki-40m.txt --encoded models/NAME

The corpus is cut into 10,000 Markdown files in --work, which are written and indexed only once.
--encoded names a model with an encoder and documents. Its own dense index is measured, and then
that of --passages vectors, each a mixture of two of its vectors, as encoding so many takes hours.
"""

import argparse
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import psutil
from threadpoolctl import threadpool_limits

import wordkin
from listening import wordkin_serving
from measure import print_table, run
from wordkin.arrays import Array, top, unit
from wordkin.collection.collection import collection_of
from wordkin.collection.dense_index import TextEncoder
from wordkin.collection.store import Collection

FILES, PASSAGE_WORDS, PAGE_WORDS, QUERY_WORDS = 10_000, 35, 600, 8
REQUESTS, K = 100, 10
FILTERS = {"none": None, "half": {"team": {"lt": 5}}, "a tenth": {"team": 1}}
FILTERS["a hundredth"] = {"id": {"prefix": "07/"}}


def pieces(corpus: Path, length: int, start: int = 0) -> Iterator[str]:
    """Runs of `length` words, from byte `start` on."""
    with corpus.open("rb") as file:
        file.seek(start)
        words = (word for line in file for word in line.decode(errors="ignore").split())
        while piece := " ".join(islice(words, length)):
            yield piece


def unseen(corpus: Path, length: int) -> list[str]:
    """Evenly spaced in the corpus's last two megabytes."""
    found = list(pieces(corpus, length, max(corpus.stat().st_size - 2_000_000, 0)))
    return found[:: max(len(found) // REQUESTS, 1)][:REQUESTS]


def prepared(corpus: Path, work: Path, passages: int) -> Collection:
    if not (work / "done").exists():
        texts = pieces(corpus, PASSAGE_WORDS)
        for number in range(FILES):
            (path := work / f"files/{number // 100:02}/{number}.md").parent.mkdir(0o777, True, True)
            sections = enumerate(islice(texts, passages // FILES))
            body = "".join(f"## {place}\n\n{text}\n\n" for place, text in sections)
            path.write_text(f"---\nteam: {number % 10}\n---\n{body}", encoding="utf-8")
        wordkin.build(work / "files/00", "live", work / "models", dim=100)
        cost = sync(work)
        print(f"The first sync took {cost.seconds:.0f} s and {cost.peak_gb:.2f} GB.\n")
        (work / "done").touch()
    return collection_of(wordkin.load("live", work / "models"))


def sync(work: Path):
    arguments = ("sync", "live", work / "files", "--models", work / "models")
    return run(sys.executable, "-m", "wordkin", *arguments)


def milliseconds(act: Callable, inputs: Iterable) -> list[str]:
    """The median, the 95th percentile and the most."""
    times = []
    for one in inputs:
        started = time.perf_counter()
        act(one)
        times.append(1000 * (time.perf_counter() - started))
    return [f"{value:,.1f}" for value in np.percentile(times, [50, 95, 100])]


def speed(corpus: Path, work: Path, collection: Collection) -> None:
    rows = [["sync with nothing changed, as a command", *milliseconds(sync, [work] * 3)]]
    pages, queries = list(enumerate(unseen(corpus, PAGE_WORDS))), unseen(corpus, QUERY_WORDS)
    os.environ["WORDKIN_WRITE_KEYS"] = key = os.urandom(8).hex()
    with wordkin_serving(work / "models", "live") as server, server.client() as http:
        http.headers["Authorization"] = f"Bearer {key}"

        search = server.timer("/documents/search")

        def put(page: tuple[int, str], ending: str = "") -> None:
            document = {"id": f"page {page[0]}", "text": page[1] + ending}
            http.put("/documents", json={"documents": [document]}).raise_for_status()

        def delete(page: tuple[int, str]) -> None:
            http.delete("/documents", params={"id": f"page {page[0]}"}).raise_for_status()

        rows += [
            [
                f"search of {QUERY_WORDS} words",
                *milliseconds(search, ({"query": q} for q in queries)),
            ],
            [f"add a page of {PAGE_WORDS} words", *milliseconds(put, pages)],
            ["replace it", *milliseconds(lambda page: put(page, " Changed."), pages)],
            ["delete it", *milliseconds(delete, pages)],
        ]
    size = sum(path.stat().st_size for path in collection.folder.rglob("*"))
    print(f"{passages_in(collection):,} passages, {size / 1e6:,.0f} MB on disk")
    print_table(["ms", "median", "95th percentile", "slowest"], rows)


class Mixtures:
    """Stands in for an encoder: each vector is a real one, and half of another."""

    id = "mixtures"

    def __init__(self, real: Array) -> None:
        self._real, self._chance, self.dim = real, np.random.default_rng(0), real.shape[1]

    def encode(self, texts: Sequence[str], role: str, threads: int) -> Array:
        first, second = self._real[self._chance.integers(len(self._real), size=(2, len(texts)))]
        return unit(first + second / 2)


def passages_in(collection: Collection) -> int:
    with collection.database.reading() as stored:
        return stored.state.passages


def vectors_of(collection: Collection, encoder: TextEncoder) -> tuple[Array, Array]:
    with collection.database.reading() as stored:
        numbers, vectors = zip(*stored.vectors_since(encoder.id, 0, 0), strict=True)
    return np.concatenate(numbers), np.concatenate(vectors)


def dense(collection: Collection, encoder: TextEncoder, queries: Array) -> None:
    """Against brute force over the stored vectors."""
    process, rows = psutil.Process(), []
    with collection.snapshot() as snapshot:
        before, started = process.memory_info().rss, time.perf_counter()
        snapshot.nearest(encoder, queries[0], K)
        seconds, memory = time.perf_counter() - started, process.memory_info().rss - before
        numbers, vectors = vectors_of(collection, encoder)
        cosines = queries @ vectors.T
        for name, filter in FILTERS.items():
            where, found = snapshot.where(filter), []
            allowed = snapshot.search(where, len(numbers)).passages if filter else numbers
            if not (is_allowed := np.isin(numbers, allowed)).any():
                continue

            def ask(query: Array, where=where, found=found) -> None:
                found.extend(snapshot.nearest(encoder, query, K, where))

            times = milliseconds(ask, queries)
            bars = [row[top(row, K)[-1]] - 1e-5 for row in cosines[:, is_allowed]]  # ties count
            right = sum((hits.scores >= bar).sum() for hits, bar in zip(found, bars, strict=True))
            rows.append([name, float(right / K / len(queries)), *times])
    print(f"{len(numbers):,} vectors: loaded in {seconds:.1f} s, into {memory / 1e6:,.0f} MB")
    print_table(["filter", f"recall at {K}", "median ms", "95th percentile", "slowest"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--passages", type=int, default=100_000)
    parser.add_argument("--encoded", type=Path)
    given = parser.parse_args()
    work = given.work / f"collection-{given.passages}"
    if not given.encoded:
        return speed(given.corpus, work, prepared(given.corpus, work, given.passages))
    space = wordkin.load(given.encoded)
    own, queries = collection_of(space), unseen(given.corpus, QUERY_WORDS)
    vectors = space.encoder.encode(queries, "query")
    with threadpool_limits(1):  # as in the server
        dense(own, space.encoder, vectors)
        if given.passages > passages_in(own):
            large = prepared(given.corpus, work, given.passages)
            large.encode(mixtures := Mixtures(vectors_of(own, space.encoder)[1]))
            dense(large, mixtures, vectors)


if __name__ == "__main__":
    main()
