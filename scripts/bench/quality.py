"""Word similarity and analogies: our models beside the rivals, under one evaluator.

    python scripts/bench quality --data DIR --models DIR --model NAME... --corpus FILE --work DIR

A rival that is not yet cached in --work is trained first, which takes up to half an hour.
"""

import argparse
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from gensim.models import KeyedVectors

import measure
from wordkin.arrays import Array, unit
from wordkin.evaluate.analogies import Tally, score_analogies
from wordkin.evaluate.sets import AnalogySet, SimilaritySet, read_set
from wordkin.evaluate.similarity import score_similarity, spearman
from wordkin.pipeline.relations.forms import find_forms
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.recipe import Forms
from wordkin.store import catalog
from wordkin.store.manifest import Summary
from wordkin.store.model import Model
from wordkin.store.vector_files import read_vectors
from wordkin.store.writer import ModelWriter

RIVALS = {
    "skipgram": "word2vec skip-gram",
    "fasttext": "fastText skip-gram",
    "hyperhyper": "hyperhyper 0.3",
}
NEURAL = ("skipgram", "fasttext")
SIMILARITY = {
    "WordSim-353": "wordsim353.txt",
    "MEN": "men.txt",
    "SimLex": "simlex999.txt",
    "Rare Words": "rare-words.txt",
}
HEADS = ["model", *SIMILARITY, "Google semantic", "Google syntactic"]
SCORE_HEADS = [*HEADS, "semantic, grouped", "syntactic, grouped", "build"]


class Entrant(NamedTuple):
    title: str
    model: LoadedModel
    seconds: float


def ours(name: str, models: Path) -> Entrant:
    model = LoadedModel(Model(catalog.locate(models, name)))
    return Entrant(f"wordkin {name}", model, sum(model.manifest.timings.values()))


def rival(name: str, path: Path, seconds: float, reference: LoadedModel, scratch: Path) -> Entrant:
    """Its vectors in the reference's vocabulary and order, so that all have the same candidates.

    A word that the rival lacks gets a zero vector, which shows as lower coverage. Its forms are
    grouped as ours are, so that it gains from that too.
    """
    words, vectors, _ = read_vectors(path)
    vectors = unit(vectors)
    if name in NEURAL:
        vectors = unit(vectors - vectors.mean(axis=0))
    rows = {word: row for row, word in enumerate(words)}
    order = np.array([rows.get(word, -1) for word in reference.entries])
    lengths = (order >= 0).astype(np.float32)
    folder = scratch / name / "scored"
    folder.mkdir(parents=True)
    writer = ModelWriter(folder)  # scoring needs no index
    writer.vocabulary(reference.entries, None, None)
    vectors = vectors[order] * lengths[:, None]
    writer.arrays("vectors", unit=vectors, lengths=lengths)
    writer.arrays("forms", **vars(find_forms(reference.entries, vectors, reference.language)))
    writer.finish(Summary(tokenizer=reference.tokenizer, words=len(order), dim=vectors.shape[1]))
    return Entrant(RIVALS[name], LoadedModel(Model(folder)), seconds)


def rows_of(
    entrant: Entrant, pairs: list[SimilaritySet], analogies: AnalogySet
) -> tuple[list[str], list[str]]:
    """Its row of scores, and its row of coverage."""
    similar = [score_similarity(entrant.model, test) for test in pairs]
    tallies = tallies_of(entrant.model, analogies, "all")
    scores = [*(shown(result.spearman) for result in similar), *map(add_and_mul, tallies)]
    if entrant.model.stored.forms:
        scores += map(add_and_mul, tallies_of(entrant.model, analogies, "grouped"))
    else:
        scores += ["-", "-"]
    coverage = [f"{result.coverage:.1%}" for result in (*similar, *tallies)]
    return [entrant.title, *scores, f"{entrant.seconds:,.0f} s"], [entrant.title, *coverage]


def tallies_of(model: LoadedModel, analogies: AnalogySet, forms: Forms) -> list[Tally]:
    solved = score_analogies(model, analogies, forms=forms)
    return [solved.semantic, solved.syntactic]


def add_and_mul(tally: Tally) -> str:
    better = "Add" if tally.add_correct >= tally.mul_correct else "Mul"
    return f"{shown(max(tally.add or 0, tally.mul or 0))} ({better})"


def fasttext_on_all_pairs(subwords: Path, test: SimilaritySet) -> float | None:
    """Unknown words get the mean of their n-grams, and the same centring as known ones."""
    model = KeyedVectors.load(str(subwords), mmap="r")
    centre = unit(np.asarray(model.vectors)).mean(axis=0)

    def vector(word: str) -> Array:
        return unit(unit(np.asarray(model[word.lower()])) - centre)

    scores = np.array([vector(a) @ vector(b) for a, b, _ in test.pairs])
    return spearman(scores, np.array([pair.rating for pair in test.pairs]))


def shown(score: float | None) -> str:
    return "-" if score is None else f"{score:.3f}"


def print_table(title: str, heads: list[str], rows: list[list[str]]) -> None:
    print(f"{title}\n")
    measure.print_table(heads, rows)


def read_tests(data: Path) -> tuple[list[SimilaritySet], AnalogySet]:
    pairs = [read_set(data / "words" / file) for file in SIMILARITY.values()]
    return pairs, read_set(data / "words/google-analogies.txt")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds words/")
    parser.add_argument("--models", type=Path, default=Path("models"))
    parser.add_argument(
        "--model", action="append", required=True, help="repeatable; the first sets the vocabulary"
    )
    parser.add_argument("--corpus", type=Path, help="the text that the models were built from")
    parser.add_argument("--work", type=Path, help="where trained rivals are kept")
    parser.add_argument(
        "--rival", action="append", choices=[*RIVALS, "none"], help="repeatable; by default, all"
    )
    arguments = parser.parse_args()
    arguments.rival = [name for name in arguments.rival or RIVALS if name != "none"]
    if arguments.rival and not (arguments.corpus and arguments.work):
        parser.error("rivals need --corpus and --work; or give --rival none")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    pairs, analogies = read_tests(arguments.data)
    rare = pairs[-1]
    entrants = [ours(name, arguments.models) for name in arguments.model]
    all_pairs = [
        [entrant.title, shown(score_similarity(entrant.model, rare, infer=True).spearman)]
        for entrant in entrants
        if entrant.model.stored.vectors
    ]
    with tempfile.TemporaryDirectory(dir=arguments.work) as scratch:
        for name in arguments.rival:
            path, cost = measure.rival(name, arguments.corpus, arguments.work)
            entrants.append(rival(name, path, cost.seconds, entrants[0].model, Path(scratch)))
            if name == "fasttext":
                score = fasttext_on_all_pairs(path.with_suffix(".subwords"), rare)
                all_pairs.append([RIVALS[name], shown(score)])
        rows = [rows_of(entrant, pairs, analogies) for entrant in entrants]
    print_table(
        "Spearman's correlation, and accuracy by the better of Add and Mul. Our build time is the "
        "sum of the manifest's stages.",
        SCORE_HEADS,
        [scores for scores, _ in rows],
    )
    print_table("Coverage.", HEADS, [coverage for _, coverage in rows])
    print_table(
        "Unknown words placed by their spelling.",
        ["model", f"Rare Words, all {len(rare.pairs):,} pairs"],
        all_pairs,
    )


if __name__ == "__main__":
    main()
