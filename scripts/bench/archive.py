"""Checking essays against a model's kept documents: time, memory, and what is found.

    python scripts/bench/archive.py --corpus wiki-5m.txt --models DIR --model NAME

The model must keep its documents. `--corpus` is other text, from which the essays' own parts come.
"""

import argparse
import random
import statistics
import time
from pathlib import Path

import psutil

import wordkin
from measure import print_table

PASSAGES, PASSAGE_WORDS, OWN_WORDS = 5, 100, 200  # 1,500 words in all


def essay_from(kept, own: list[str], changed: float, chance: random.Random) -> tuple[str, set[int]]:
    """Passages of kept documents, with a share of their words replaced, amid other text."""
    parts, sources = [], set()
    while len(sources) < PASSAGES:
        words = kept.text(number := chance.randrange(len(kept))).split()
        if len(words) > PASSAGE_WORDS and number not in sources:
            at, own_at = chance.randrange(len(words) - PASSAGE_WORDS), chance.randrange(len(own))
            copied = words[at : at + PASSAGE_WORDS]
            copied = [chance.choice(own) if chance.random() < changed else word for word in copied]
            parts += [" ".join(own[own_at : own_at + OWN_WORDS]), " ".join(copied)]
            sources.add(number)
    return "\n\n".join(parts), sources


def marked(found) -> set[int]:
    return {at for passage in found.passages for at in range(passage.start, passage.end)}


def measure(space, own: list[str], changed: float, essays: int) -> list[str]:
    kept, chance, seconds, cpu = space.stored.kept_documents, random.Random(0), [], []
    expected = shared = 0
    for _ in range(essays):
        essay, sources = essay_from(kept, own, changed, chance)
        started, used = time.perf_counter(), time.process_time()
        found = marked(space.reuse(essay, archive=True))
        seconds.append(time.perf_counter() - started)
        cpu.append(time.process_time() - used)
        given = marked(space.reuse(essay, [kept.text(number) for number in sources]))
        expected, shared = expected + len(given), shared + len(given & found)
    times = [statistics.median(seconds), max(seconds), statistics.median(cpu), max(cpu)]
    memory = psutil.Process().memory_info()
    private = (memory.rss - memory.shared) / 1e6
    row = [f"{changed:.0%}", *(f"{value:.2f}" for value in times), f"{private:.0f}"]
    return [*row, f"{shared / max(expected, 1):.1%}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--models", type=Path, default=Path("models"))
    parser.add_argument("--model", default="default")
    parser.add_argument("--essays", type=int, default=10)
    options = parser.parse_args()
    with options.corpus.open(encoding="utf-8") as corpus:
        own = corpus.read(1_000_000).split()
    space = wordkin.load(options.model, options.models)
    rows = [measure(space, own, changed, options.essays) for changed in (0, 0.2, 0.4)]
    times = ["median s", "slowest", "median CPU s", "slowest"]
    print_table(["words replaced", *times, "own MB", "found of what the sources show"], rows)


if __name__ == "__main__":
    main()
