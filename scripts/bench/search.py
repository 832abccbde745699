"""Search, /rank and /expand beside bm25s with stemming, and the time of a search.

    python scripts/bench/search.py --work DIR --data DIR [--prior general] [--manual DIR]
    python scripts/bench/search.py --work DIR --corpus FILE

--manual is the PostgreSQL manual's HTML folder, whose index entries serve as queries. --corpus has
a paragraph a line, and times searches over 100,000 of them. Models in --work are built only once.
"""

import argparse
import json
import statistics
import time
from collections.abc import Callable, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import bm25s
import lxml.html
import numpy as np
import Stemmer

import measure
import wordkin
from listening import wordkin_serving
from wordkin.arrays import Array, top
from wordkin.query.space import Space

RERANKED = 20
PASSAGES, SHORTEST_PASSAGE = 100_000, 200  # characters
TIMED_REQUESTS = 300
MANUAL_QUERIES = 400
DISCOUNTS = 1 / np.log2(np.arange(2, 12))


class Query(NamedTuple):
    text: str
    relevant: list[str]


class Baseline:
    """bm25s with its default settings, English stop words and the Snowball stemmer."""

    def __init__(self, space: Space) -> None:
        kept = space.stored.kept_documents
        self.ids, _, self.texts = zip(*(kept[number] for number in range(len(kept))), strict=True)
        self.stemmer, self.index = Stemmer.Stemmer("english"), bm25s.BM25()
        self.index.index(self.stems(self.texts), show_progress=False)

    def stems(self, texts: Sequence[str]) -> list[list[str]]:
        options = {"stopwords": "en", "return_ids": False, "show_progress": False}
        return bm25s.tokenize(list(texts), stemmer=self.stemmer, **options)

    def scores(self, query: str) -> Array:
        (stems,) = self.stems([query])
        return self.index.get_scores(stems) if stems else np.zeros(len(self.ids))

    def best(self, scores: Array) -> list[str]:
        return [self.ids[number] for number in top(scores, len(DISCOUNTS))]


def methods(space: Space, plain: Space) -> dict[str, Callable[[str], list[str]]]:
    """`plain` is the same model without kept documents."""
    bm25 = Baseline(space)
    scores = cache(bm25.scores)

    def reranked(ranker: Space, query: str) -> list[str]:
        found = top(scores(query), RERANKED)
        passages = [{"id": bm25.ids[number], "text": bm25.texts[number]} for number in found]
        return [result.id for result in ranker.rank(query, passages).results]

    @cache
    def added(query: str) -> Array:
        related = [other for term in space.expand(query).terms for other in term.related]
        return sum(other.weight * scores(other.word) for other in related)

    def expanded(query: str, boost: float) -> list[str]:
        return bm25.best(scores(query) + boost * added(query))

    return {
        "BM25": lambda query: bm25.best(scores(query)),
        "/documents/search": lambda query: [h.id for h in space.search_documents(query).documents],
        "BM25's top 20, then /rank": lambda query: reranked(space, query),
        "the same, without kept documents": lambda query: reranked(plain, query),
        "BM25 with /expand's terms at a tenth": lambda query: expanded(query, 0.1),
        "the same, at their whole weight": lambda query: expanded(query, 1),
    }


def ndcg(search: Callable[[str], list[str]], queries: list[Query]) -> float:
    """At ten, with relevance 0 or 1."""
    gains = [
        sum(gain for gain, id in zip(DISCOUNTS, search(text), strict=False) if id in relevant)
        / DISCOUNTS[: len(set(relevant))].sum()
        for text, relevant in queries
    ]
    return float(np.mean(gains))


def built(work: Path, name: str, corpus: Path | list[Path], **options: object) -> Space:
    if not (work / name / "current").exists():
        wordkin.build(corpus, name, work, keep_documents=True, **options)
    return wordkin.load(name, work)


def index_entries(manual: Path, space: Space) -> list[Query]:
    """Entries of several words, each with the pages that it points to."""
    kept, queries = space.stored.kept_documents, []
    ids = {Path(kept.id(number)).name: kept.id(number) for number in range(len(kept))}
    for entry in lxml.html.parse(manual / "bookindex.html").iter("dt"):
        heads = [*(group.getprevious() for group in entry.iterancestors("dd")), entry]
        text = " ".join((head.text or "").strip(", \n") for head in heads)
        pages = [link.partition("#")[0] for link in entry.xpath("a[@class='indexterm']/@href")]
        if (relevant := [ids[page] for page in pages if page in ids]) and " " in text:
            queries.append(Query(text, relevant))
    return queries[:: max(len(queries) // MANUAL_QUERIES, 1)]


def quality(given: argparse.Namespace) -> None:
    options, suffix = ({"prior": given.prior}, "-prior") if given.prior else ({}, "")
    collections = {}
    for folder in sorted((given.data / "retrieval").glob("*/")) if given.data else ():
        name = folder.name + suffix
        built(given.work, name, folder / "documents.jsonl", id_field="id", **options)
        lines = (folder / "queries.jsonl").read_text(encoding="utf-8").splitlines()
        collections[name] = [Query(**json.loads(line)) for line in lines]
    if given.manual:
        pages = [page for page in sorted(given.manual.glob("*.html")) if page.stem != "bookindex"]
        space = built(given.work, "manual" + suffix, pages, **options)
        collections["manual" + suffix] = index_entries(given.manual, space)
    columns = []
    for name, queries in collections.items():
        space, plain = (wordkin.load(name, given.work) for _ in range(2))
        plain.stored.search = None
        columns.append({row: ndcg(ask, queries) for row, ask in methods(space, plain).items()})
    heads = [f"{name}, {len(queries)} queries" for name, queries in collections.items()]
    rows = [[row, *(column[row] for column in columns)] for row in columns[0]]
    measure.print_table(["nDCG@10", *heads], rows)


def speed(given: argparse.Namespace) -> None:
    """Round trips to a server of one worker. Queries are ten words of other paragraphs."""
    with given.corpus.open(encoding="utf-8") as file:
        paragraphs = (line for line in file if len(line) >= SHORTEST_PASSAGE)
        indexed, others = list(islice(paragraphs, PASSAGES)), list(paragraphs)
    (given.work / "passages.txt").write_text("".join(indexed), encoding="utf-8")
    space = built(
        given.work, "passages", given.work / "passages.txt", document="line", min_count=20
    )
    chosen = np.random.default_rng(0).permutation(len(others))[: TIMED_REQUESTS + 1]
    times = []
    with wordkin_serving(given.work, "passages") as server, server.client() as http:
        for number in chosen:
            body = {"query": " ".join(others[number].split()[:10])}
            started = time.perf_counter()
            http.post("/documents/search", json=body).raise_for_status()
            times.append(1000 * (time.perf_counter() - started))
    first, *times = times
    print(
        f"{len(space.stored.search.passage_documents):,} passages, indexed in "
        f"{space.manifest.timings['search']:.0f} s: median {statistics.median(times):.1f} ms, "
        f"95th percentile {statistics.quantiles(times, n=20)[-1]:.1f} ms, the first {first:.0f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--manual", type=Path)
    parser.add_argument("--prior")
    parser.add_argument("--corpus", type=Path)
    given = parser.parse_args()
    if not (given.data or given.manual or given.corpus):
        parser.error("give --data, --manual or --corpus")
    given.work.mkdir(parents=True, exist_ok=True)
    if given.data or given.manual:
        quality(given)
    if given.corpus:
        speed(given)


if __name__ == "__main__":
    main()
