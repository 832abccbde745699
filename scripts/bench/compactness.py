"""The default recipe's speed beside skip-gram's, its size, what it writes, and its compile time.

    python scripts/bench compactness --models DIR --work DIR \\
        --corpus wiki-40m.txt --medium wiki-5m.txt

Skip-gram on the whole corpus takes a quarter of an hour, and is kept in --work for quality.py.
Its times count only if they are from the same run, so start with an empty --work.
"""

import argparse
import os
import statistics
import tempfile
from pathlib import Path
from unittest.mock import patch

import measure
from wordkin.store.model import read_manifest
from wordkin.store.slimming import slim
from wordkin.text.tokenizer import Tokenizer

SMALL_TOKENS = 1_000_000
SMALL_RUNS = 3
Row = tuple[str, str]


def head(corpus: Path, work: Path) -> Path:
    """The corpus's first lines, up to a million tokens."""
    path, tokenizer, tokens = work / "first-million.txt", Tokenizer(), 0
    with corpus.open(encoding="utf-8") as lines, path.open("w", encoding="utf-8") as output:
        while tokens < SMALL_TOKENS and (line := lines.readline()):
            tokens += len(tokenizer.words(line))
            output.write(line)
    return path


def beside_skipgram(seconds: float, corpus: Path, given: argparse.Namespace) -> str:
    if given.no_skipgram:
        return f"{seconds:.1f} s"
    theirs = measure.rival("skipgram", corpus, given.work)[1].seconds
    return f"{seconds:.1f} s beside {theirs:.1f} s: {theirs / seconds:.1f} times as fast"


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.0f} MB"


def small(given: argparse.Namespace) -> list[Row]:
    corpus = head(given.corpus, given.work)
    with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, NUMBA_CACHE_DIR=cache):
        cold, *warm = (
            measure.build(given.work / "small", "m", corpus).cost.seconds
            for _ in range(1 + SMALL_RUNS)
        )
    seconds = statistics.median(warm)
    measure.build(given.work / "small", "m", corpus)  # fills the usual cache, for the next builds
    return [
        ("a build of a million tokens, warm", beside_skipgram(seconds, corpus, given)),
        ("compiling, in the first build", f"{cold - seconds:.1f} s"),
    ]


def medium(given: argparse.Namespace) -> list[Row]:
    rows = []
    for count in (5, 10):
        options = ("build", given.medium, "--name", "m", "--min-count", count)
        size = measure.publish(given.work / "medium", "m", *options).space.manifest.size
        rows.append((f"{given.medium.stem}'s model, --min-count {count}", megabytes(size)))
    return rows


def large(given: argparse.Namespace) -> list[Row]:
    space, cost, stages = measure.build(given.models, "default", given.corpus)
    copy = read_manifest(slim(space.stored.folder, "slim", given.work / "slim"))
    return [
        ("build", beside_skipgram(cost.seconds, given.corpus, given)),
        ("its stages, seconds", ", ".join(f"{name} {s[0]:.1f}" for name, s in stages.items())),
        ("the model on disk", megabytes(space.manifest.size)),
        ("its slim copy", megabytes(copy.size)),
        ("its vectors alone", megabytes(space.dense.unit.nbytes)),
        ("bytes that the build writes", f"{cost.written_gb:.2f} GB"),
        ("peak memory", f"{cost.peak_gb:.2f} GB"),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("corpus", "medium", "models", "work"):
        parser.add_argument(f"--{name}", type=Path, required=True)
    parser.add_argument("--only", choices=["small", "medium", "large"])
    parser.add_argument("--no-skipgram", action="store_true")
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    for trial in (small, medium, large):
        if given.only in (None, trial.__name__):
            measure.print_table([trial.__name__, "measured"], trial(given))


if __name__ == "__main__":
    main()
