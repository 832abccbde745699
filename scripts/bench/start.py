"""`wordkin start` as a newcomer runs it: the first start, an edit, and a second start.

    python scripts/bench start --folder /usr/share/doc/postgresql-doc-15/html [--finish]

It works on a copy of the folder, and compiles the kernels anew, as after installing. With
--finish it also waits for the prior and the passages' vectors, before the second start.
"""

import argparse
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import httpx

from listening import listening
from measure import print_table


def wait_for(condition: Callable[[], object], pause: float = 0.1) -> None:
    while not condition():
        time.sleep(pause)


def finds(http: httpx.Client, word: str, id: str) -> bool:
    answer = http.post("/documents/search", json={"query": word}).raise_for_status()
    return id in [hit["id"] for hit in answer.json()["documents"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, required=True)
    parser.add_argument("--finish", action="store_true")
    given, rows = parser.parse_args(), []

    def note(what: str, since: float) -> None:
        rows.append([what, f"{time.perf_counter() - since:.1f}"])

    with tempfile.TemporaryDirectory() as work:
        os.environ["NUMBA_CACHE_DIR"] = f"{work}/kernels"
        folder = shutil.copytree(given.folder, Path(work, "files"))
        (last := folder / "zzz.txt").write_text("This is read last: xylographer.")
        command = ("-m", "wordkin", "start", folder, "--models", f"{work}/models")
        started = time.perf_counter()
        with listening(*command) as server, server.client() as http:
            note("first start: ready", started)
            wait_for(lambda: finds(http, "xylographer", last.name))
            note("search finds the last file", started)
            edited = time.perf_counter()
            last.write_text("This is changed: zymologist.")
            wait_for(lambda: finds(http, "zymologist", last.name))
            note("an edit is found, from its saving", edited)
            if given.finish:
                wait_for(lambda: http.get("/models/files").json()["prior"], 2)
                note("the model has its prior", started)
                wait_for(lambda: not http.get("/models/files").json()["collection"]["unencoded"], 2)
                note("every passage is encoded", started)
        started = time.perf_counter()
        with listening(*command) as server, server.client() as http:
            wait_for(lambda: finds(http, "zymologist", last.name))
            note("second start: search answers", started)
    print_table(["until", "seconds"], rows)


if __name__ == "__main__":
    main()
