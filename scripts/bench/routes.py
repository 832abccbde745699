"""The 95th percentile of each word route's latency on each model, over HTTP on loopback.

    python scripts/bench routes --models DIR [--model NAME]...

Half of the words are drawn evenly from the vocabulary, and half by their frequency, since the
frequent ones have the longest rows. One request to each route comes first, and is not timed.
"""

import argparse
import json
import time
from collections.abc import Iterator
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

import numpy as np

import wordkin
from listening import wordkin_serving
from measure import print_table
from wordkin.space import Space

MODELS = ["default", "ppmi", "hal", "coals", "lsa", "syntax"]
# Each route with its fixed options, and the parameters that take a word.
ROUTES = {
    "/similar": ["word"],
    "/similar?exclude_variants=true": ["word"],
    "/similar?space=sparse": ["word"],
    "/similarity": ["a", "b"],
    "/similarity?space=sparse": ["a", "b"],
    "/vector": ["word"],
    "/vector?space=sparse": ["word"],
    "/analogy": ["a", "b", "c"],
    "/analogy?method=mul": ["a", "b", "c"],
    "/pmi": ["word", "context"],
    "/words": ["prefix"],
    "/explain": ["a", "b"],
    "/collocates": ["word"],
    "/collocations": [],
}
Request = tuple[str, str, str | None]  # method, path, body


def requests(space: Space, count: int) -> Iterator[tuple[str, list[Request]]]:
    chance = np.random.default_rng(0)
    shares = (space.probabilities / space.probabilities.sum() + 1 / len(space.entries)) / 2
    shares[space.is_term] = 0  # /pmi takes none as a context

    def words(size: int) -> list[str]:
        return [space.entries[i] for i in chance.choice(len(shares), size, p=shares / shares.sum())]

    def get(route: str, **asked: str) -> Request:
        if "prefix" in asked:
            asked["prefix"] = asked["prefix"][:2]
        return "GET", f"{route}{'&' if '?' in route else '?'}{urlencode(asked)}", None

    for route, names in ROUTES.items():
        asked = [dict(zip(names, words(len(names)), strict=True)) for _ in range(count)]
        yield route, [get(route, **one) for one in asked]
    if documents := space.stored.documents:
        bodies = [json.dumps({"query": " ".join(words(5))}) for _ in range(count)]
        yield "/documents/search", [("POST", "/documents/search", body) for body in bodies]
        ids = chance.choice(documents.ids, count)
        yield "/documents/similar", [get("/documents/similar", id=id) for id in ids]


def milliseconds(connection: HTTPConnection, request: Request) -> float:
    started = time.perf_counter()
    connection.request(*request)
    response = connection.getresponse()
    body = response.read()
    if response.status != 200:
        raise SystemExit(f"{request[1]} failed: {body.decode()}")
    return (time.perf_counter() - started) * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=Path, required=True)
    parser.add_argument("--model", action="append", help=f"by default {', '.join(MODELS)}")
    parser.add_argument("--requests", type=int, default=100, help="to each route")
    arguments = parser.parse_args()
    names = arguments.model or MODELS
    table: dict[str, dict[str, str]] = {}
    for name in names:
        space = wordkin.load(name, arguments.models)
        with wordkin_serving(arguments.models, name) as server:
            connection = HTTPConnection("127.0.0.1", server.port)
            for route, asked in requests(space, arguments.requests + 1):
                times = [milliseconds(connection, request) for request in asked][1:]
                table.setdefault(route, {})[name] = f"{np.percentile(times, 95):.1f}"
            connection.close()
    rows = ([f"`{route}`", *(row.get(name, "") for name in names)] for route, row in table.items())
    print_table(["p95, ms", *names], rows)


if __name__ == "__main__":
    main()
