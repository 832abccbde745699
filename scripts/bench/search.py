"""Search and /rank beside bm25s, the passages that answer questions, and the time of each.

    python scripts/bench search ranking --work DIR --data DIR [--manual DIR] [--prior general]
    python scripts/bench search questions --work DIR --manual DIR --questions FILE [--prior ...]
    python scripts/bench search speed --work DIR --corpus FILE [--passages N] [--prior general]
    python scripts/bench search speed --work DIR --model NAME --corpus FILE

--manual is a folder of HTML, and for `ranking` the PostgreSQL manual's, whose index entries serve
as queries. --corpus has a paragraph a line. Models in --work are built only once.
"""

import argparse
import json
import statistics
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import bm25s
import lxml.html
import numpy as np
import Stemmer
from sklearn.metrics import roc_auc_score

import measure
import wordkin
from listening import wordkin_serving
from wordkin.arrays import top
from wordkin.collection.collection import collection_of
from wordkin.space import Space

RERANKED = 20
SHORTEST_PASSAGE = 200  # characters
TIMED_REQUESTS = 300
MANUAL_QUERIES = 400
DISCOUNTS = 1 / np.log2(np.arange(2, 12))


class Query(NamedTuple):
    text: str
    relevant: list[str]
    source: str | None = None  # the document that is the query, and does not count


class Baseline:
    """bm25s with its default settings, English stop words and the Snowball stemmer."""

    def __init__(self, space: Space) -> None:
        with collection_of(space).snapshot() as snapshot:
            self.texts = {id: one.text for _, id, one in snapshot.stored.documents()}
        self.ids, self.stemmer, self.index = list(self.texts), Stemmer.Stemmer("en"), bm25s.BM25()
        self.index.index(self.stems(list(self.texts.values())), show_progress=False)

    def stems(self, texts: Sequence[str]) -> list[list[str]]:
        options = {"stopwords": "en", "return_ids": False, "show_progress": False}
        return bm25s.tokenize(list(texts), stemmer=self.stemmer, **options)

    def search(self, query: str) -> list[str]:
        (stems,) = self.stems([query])
        scores = self.index.get_scores(stems) if stems else np.zeros(len(self.ids))
        return [self.ids[number] for number in top(scores, RERANKED)]


def read_lines(path: Path) -> list[dict[str, Any]]:
    return list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))


def built(given: argparse.Namespace, name: str, corpus: Path | list[Path], **options: Any) -> Space:
    name += "-prior" if given.prior else ""
    if not (given.work / name / "current").exists():
        options |= {"prior": given.prior} if given.prior else {}
        wordkin.build(corpus, name, given.work, keep_documents=True, **options)
    return wordkin.load(name, given.work)


def manual_model(given: argparse.Namespace) -> Space:
    pages = [page for page in sorted(given.manual.glob("*.html")) if page.stem != "bookindex"]
    return built(given, given.model or "manual", pages)


def found(space: Space, query: str, k: int, encoder: bool) -> list[str]:
    return [hit.id for hit in space.search_documents(query, k, encoder=encoder).documents]


def ndcg(search: Callable[[str], list[str]], queries: list[Query]) -> float:
    """At ten, with relevance 0 or 1."""
    gains = []
    for text, relevant, source in queries:
        hits = [id in relevant for id in search(text) if id != source][: len(DISCOUNTS)]
        gains.append(DISCOUNTS[: len(hits)] @ hits / DISCOUNTS[: len(set(relevant))].sum())
    return float(np.mean(gains))


def index_entries(manual: Path) -> list[Query]:
    """Entries of several words, each with the pages that it points to."""
    queries = []
    for entry in lxml.html.parse(manual / "bookindex.html").iter("dt"):
        heads = [*(group.getprevious() for group in entry.iterancestors("dd")), entry]
        text = " ".join((head.text or "").strip(", \n") for head in heads)
        pages = [link.partition("#")[0] for link in entry.xpath("a[@class='indexterm']/@href")]
        if pages and " " in text:
            queries.append(Query(text, pages))
    return queries[:: max(len(queries) // MANUAL_QUERIES, 1)]


def scores_on(space: Space, queries: list[Query], with_rank: bool) -> dict[str, float]:
    bm25 = Baseline(space)

    def reranked(query: str) -> list[str]:
        passages = [{"id": id, "text": bm25.texts[id]} for id in bm25.search(query)]
        return [result.id for result in space.rank(query, passages, consensus=False).results]

    methods = {"BM25": bm25.search, "search": lambda query: found(space, query, 11, False)}
    if space.encoder:
        methods["search with the encoder"] = lambda query: found(space, query, 11, True)
    if with_rank:
        methods["BM25's top 20, then /rank"] = reranked
    return {name: ndcg(method, queries) for name, method in methods.items()}


def ranking(given: argparse.Namespace) -> None:
    sets = {}
    for name in ("cranfield", "python-faq"):
        folder = given.data / "retrieval" / name
        space = built(given, name, folder / "documents.jsonl", id_field="id")
        sets[name] = space, [Query(**line) for line in read_lines(folder / "queries.jsonl")]
    space, queries = sets["cranfield"]
    sets["cranfield, an abstract as the query"] = (
        space,
        [
            Query(space.get_document(relevant[0]).text, relevant[1:], relevant[0])
            for _, relevant, _ in queries
            if len(relevant) > 3
        ],
    )
    if given.manual:
        sets["the manual's index"] = manual_model(given), index_entries(given.manual)
    columns = [scores_on(*one, not given.no_rank) for one in sets.values()]
    rows = [[row, *(column[row] for column in columns)] for row in columns[0]]
    measure.print_table(["nDCG@10", *sets], rows)
    if given.manual:
        space, pages = manual_model(given), sorted(given.manual.glob("sql-*.html"))
        titles = {page.name: space.get_document(page.name).title for page in pages}
        commands = {id: title for id, title in titles.items() if title.isupper()}
        first = sum(found(space, title, 1, True) == [id] for id, title in commands.items())
        print(f"{first} of {len(commands)} SQL commands find their own page first")


def questions(given: argparse.Namespace) -> None:
    """Each line has `text`, its `pages`, and `evidence`: strings of which an answer holds one."""
    space, asked, rows = manual_model(given), read_lines(given.questions), []
    answerable = [bool(one["pages"]) for one in asked]
    for encoder in (False, True) if space.encoder else (False,):
        hits, confidences = [], []
        for one in asked:
            answer = space.search_passages(one["text"], 10, encoder=encoder)
            confidences.append(answer.confidence)
            if one["pages"]:
                pages = list(dict.fromkeys(passage.id for passage in answer.passages))
                texts = " | ".join(plain(passage.text) for passage in answer.passages[:3])
                hits.append(
                    [
                        not set(found(space, one["text"], 3, encoder)).isdisjoint(one["pages"]),
                        not set(pages[:3]).isdisjoint(one["pages"]),
                        any(plain(evidence) in texts for evidence in one["evidence"]),
                    ]
                )
        answered, has_answer = np.array(confidences) >= 0.5, np.array(answerable)
        rows.append(
            [
                "with the encoders" if encoder else "without",
                *np.mean(hits, axis=0).tolist(),
                float(roc_auc_score(answerable, confidences)),
                f"{answered[has_answer].sum()} of {has_answer.sum()}",
                f"{answered[~has_answer].sum()} of {(~has_answer).sum()}",
            ]
        )
    heads = ["page in 3 of search", "page in 3 of passages", "answer in 3 passages", "AUC"]
    measure.print_table(["", *heads, "answerable at 0.5", "unanswerable at 0.5"], rows)


def plain(text: str) -> str:
    return " ".join(text.lower().split())


def speed(given: argparse.Namespace) -> None:
    """Round trips to a server of one worker. Queries are ten words of the last paragraphs."""
    with given.corpus.open(encoding="utf-8") as file:
        paragraphs = [line for line in file if len(line) >= SHORTEST_PASSAGE]
    queries = [" ".join(line.split()[:10]) for line in paragraphs[::-7][: TIMED_REQUESTS + 1]]
    if given.model:
        space = wordkin.load(given.model, given.work)
    else:
        path = given.work / "passages.txt"
        path.write_text("".join(islice(paragraphs, given.passages)), encoding="utf-8")
        space = built(given, f"passages-{given.passages}", path, document="line", min_count=20)
    with collection_of(space).snapshot() as snapshot:
        print(f"{snapshot.passage_count:,} passages")
    name, rows = space.label.partition("@")[0], []
    with wordkin_serving(given.work, name) as server:
        for encoder in (False, True) if space.encoder else (False,):
            for route, most in (("search", TIMED_REQUESTS), ("passages", TIMED_REQUESTS // 6)):
                timer = server.timer(f"/documents/{route}")
                times = [timer({"query": one, "encoder": encoder}) for one in queries[: most + 1]]
                figures = statistics.median(times), statistics.quantiles(times, n=20)[-1], times[0]
                rows.append([route, encoder, *(f"{one:.1f}" for one in figures)])
    measure.print_table(["route", "encoder", "median, ms", "95th percentile", "the first"], rows)


def main() -> None:
    tables = {table.__name__: table for table in (ranking, questions, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("--work", type=Path, required=True)
    for name in ("data", "manual", "questions", "corpus"):
        parser.add_argument(f"--{name}", type=Path)
    parser.add_argument("--prior")
    parser.add_argument("--model", help="The name of the model in --work.")
    parser.add_argument("--passages", type=int, default=100_000)
    parser.add_argument("--no-rank", action="store_true", help="Leave out /rank, which is slow.")
    given = parser.parse_args()
    needs = {"ranking": ["data"], "questions": ["manual", "questions"], "speed": ["corpus"]}
    if missing := [name for name in needs[given.table] if not getattr(given, name)]:
        parser.error(f"{given.table} needs --{missing[0]}")
    given.work.mkdir(parents=True, exist_ok=True)
    tables[given.table](given)


if __name__ == "__main__":
    main()
