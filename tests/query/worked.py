"""The small standard examples, and helpers for the tests of word questions."""

import numpy as np

import wordkin
from wordkin.pipeline.importing import import_vectors
from wordkin.pipeline.runtime.resources import split_resources

FRUIT = {
    "apricot": {"pinch": 1, "sugar": 1},
    "pineapple": {"pinch": 1, "sugar": 1},
    "digital": {"computer": 2, "data": 1, "result": 1},
    "information": {"computer": 1, "data": 6, "result": 4},
}


def table_model(build_text, cells, **options):
    lines = (f"{word},{context},{n}\n" for word, row in cells.items() for context, n in row.items())
    return build_text("".join(lines), ".csv", context="table", **{"dim": "none", **options})


def imported(folder, vectors, words=None):
    words = words or [f"w{number}" for number in range(len(vectors))]
    resources, _ = split_resources(folder, {})
    return wordkin.load(import_vectors(words, np.array(vectors, np.float32), "vectors", resources))


def stored(space, word):
    return space.vector(word, space="sparse", normalize=False).contexts


def scored(listed):
    return {entry.word: entry.score for entry in listed}


def conllu(*sentences):
    """Each sentence is a subject, a verb and an object."""
    arcs = [(2, "nsubj"), (0, "root"), (2, "obj")]
    return "".join(
        "".join(
            f"{place}\t{word}\t{word}\tX\t_\t_\t{head}\t{relation}\t_\t_\n"
            for place, (word, (head, relation)) in enumerate(zip(s.split(), arcs, strict=True), 1)
        )
        + "\n"
        for s in sentences
    )
