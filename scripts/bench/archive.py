"""Checking essays against a model's kept documents: time, memory, and what is found.

    python scripts/bench archive --data DIR --corpus wiki-5m.txt --models DIR --model NAME

`--corpus` is other text, from which the essays' own parts come. With an encoder, the paraphrases'
sources are put into the collection and deleted again, so give it a copy of one that matters.
"""

import argparse
import random
import statistics
import time
from pathlib import Path

import psutil

import wordkin
from measure import print_table
from reuse_sets import read_paragraphs
from wordkin.collection.collection import collection_of
from wordkin.readers.document import plain_document

PASSAGES, PASSAGE_WORDS, OWN_WORDS = 5, 100, 200  # 1,500 words in all


def essay_from(kept, own: list[str], changed: float, chance: random.Random) -> tuple[str, list]:
    """Passages of kept documents, with a share of their words replaced, amid other text."""
    parts, sources, ids = [], [], kept.ids()
    while len(sources) < PASSAGES:
        words = (source := kept.get(chance.choice(ids)).text).split()
        if len(words) > PASSAGE_WORDS:
            at, own_at = chance.randrange(len(words) - PASSAGE_WORDS), chance.randrange(len(own))
            copied = words[at : at + PASSAGE_WORDS]
            copied = [chance.choice(own) if chance.random() < changed else word for word in copied]
            parts += [" ".join(own[own_at : own_at + OWN_WORDS]), " ".join(copied)]
            sources.append(source)
    return "\n\n".join(parts), sources


def marked(found) -> set[int]:
    return {at for passage in found.passages for at in range(passage.start, passage.end)}


def timed(check, *arguments, **options):
    started, used = time.perf_counter(), time.process_time()
    return check(*arguments, **options), time.perf_counter() - started, time.process_time() - used


def copies(space, own: list[str], count: int) -> None:
    rows = []
    for changed in (0, 0.2, 0.4):
        with collection_of(space).snapshot() as kept:
            chance = random.Random(changed)
            essays = [essay_from(kept, own, changed, chance) for _ in range(count)]
        runs = [timed(space.reuse, essay, archive=True) for essay, _ in essays]
        found, seconds, cpu = zip(*runs, strict=True)
        given = [marked(space.reuse(*essay, paraphrases=False)) for essay in essays]
        shared = sum(len(a & marked(b)) for a, b in zip(given, found, strict=True))
        memory = psutil.Process().memory_info()
        times = [statistics.median(seconds), max(seconds), statistics.median(cpu)]
        row = [f"{changed:.0%}", *times, f"{(memory.rss - memory.shared) / 1e6:.0f}"]
        rows.append([*row, f"{shared / max(sum(map(len, given)), 1):.1%}"])
    times = ["median s", "slowest", "median CPU s"]
    print_table(["words replaced", *times, "own MB", "found of what the sources show"], rows)


def paraphrases(space, own: list[str], data: Path) -> None:
    """Each is set into other text. Found means that over half of it is traced to its source."""
    written, collection, shares = read_paragraphs(data), collection_of(space), {}
    sources = {f"paraphrased/{one['title']}": one for one in written}
    documents = [(id, plain_document(one["source"])) for id, one in sources.items()]
    collection.put(documents, space.encoder)
    try:
        for number, (id, one) in enumerate(sources.items()):
            before, after = (" ".join(own[OWN_WORDS * (2 * number + n) :][:100]) for n in (0, 1))
            for kind in ("paraphrase", "independent"):
                found = space.reuse(f"{before}\n\n{one[kind]}\n\n{after}", archive=True).passages
                inside = [p for p in found if 0 < p.start - len(before) < len(one[kind])]
                # The collection may hold the source a second time.
                traced = [
                    p for p in inside if p.source_text in one["source"] or kind == "independent"
                ]
                shares[id, kind] = sum(len(p.text) for p in traced) / len(one[kind])
    finally:
        collection.delete(list(sources))
    found = sum(shares[id, "paraphrase"] > 0.5 for id in sources)
    accused = sum(shares[id, "independent"] > 0 for id in sources)
    print(f"Of {len(written)}, {found} paraphrases are found, and {accused} honest texts accused.")


def whole_class(space, own: list[str], count: int) -> None:
    essays = [" ".join(own[1500 * number :][:1500]) for number in range(count)]
    found, seconds, cpu = timed(space.reuse_batch, essays, archive=True)
    pairs = sum(pair.paraphrased > 0 for pair in found.pairs)
    print(f"{count} essays take {seconds:.0f} s, and {cpu:.0f} s of CPU.", end=" ")
    print(f"{found.pairs_found} pairs are found, {pairs} of them with a paraphrase.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--models", type=Path, default=Path("models"))
    parser.add_argument("--model", default="default")
    parser.add_argument("--essays", type=int, default=10, help="to time one by one")
    parser.add_argument("--class-size", type=int, default=300)
    parser.add_argument("--only", choices=["copies", "paraphrases", "class"])
    options = parser.parse_args()
    with options.corpus.open(encoding="utf-8") as corpus:
        own = corpus.read(4_000_000).split()
    space = wordkin.load(options.model, options.models)
    if options.only in (None, "copies"):
        copies(space, own, options.essays)
    if options.only in (None, "paraphrases") and space.encoder:
        paraphrases(space, own, options.data)
    if options.only in (None, "class"):
        whole_class(space, own, options.class_size)


if __name__ == "__main__":
    main()
