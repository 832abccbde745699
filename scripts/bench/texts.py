"""Sentence similarity (STS-B) and answer ranking (TrecQA), against the usual baselines.

    python scripts/bench texts --data DIR --models DIR --model NAME --corpus FILE --work DIR

Without --corpus and --work, word2vec is left out. `--split train` is the one to tune on.
"""

import argparse
import csv
import statistics
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors
from scipy.stats import spearmanr

import measure
import wordkin
from listening import wordkin_serving
from wordkin.arrays import Array, unit
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.ranking.rank import rank
from wordkin.query.texts.compare import compare
from wordkin.query.texts.embeddings import embed

Comparer = Callable[[str, str], float]
Ranker = Callable[[str, list[str]], Sequence[float]]
Questions = dict[str, list[tuple[str, int]]]

SHUFFLES = 50
TIMED_REQUESTS = 100


def read_rows(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def read_questions(path: Path) -> Questions:
    """Those that have both right and wrong candidates."""
    questions: Questions = {}
    for question, label, answer in read_rows(path)[1:]:
        questions.setdefault(question, []).append((answer, int(label)))
    return {q: rows for q, rows in questions.items() if len({label for _, label in rows}) == 2}


def spearman(comparer: Comparer, pairs: list[list[str]]) -> float:
    return spearmanr([comparer(a, b) for a, b, _ in pairs], [float(r) for *_, r in pairs])[0]


def mean_average_precision(ranker: Ranker, questions: Questions) -> float:
    """The files list right answers together, so candidates are shuffled and ties drawn by lot."""
    chance, precisions = np.random.default_rng(0), []
    for question, rows in questions.items():
        answers, labels = zip(*(rows[i] for i in chance.permutation(len(rows))), strict=True)
        scores = np.array(ranker(question, list(answers)))
        for _ in range(SHUFFLES):
            right = np.array(labels)[np.lexsort((chance.random(len(scores)), -scores))]
            places = np.flatnonzero(right) + 1
            precisions.append(np.mean(np.arange(1, len(places) + 1) / places))
    return float(np.mean(precisions))


def ranked(space: LoadedModel, question: str, answers: list[str], consensus: bool) -> list[float]:
    results = rank(space, question, answers, consensus=consensus).results
    return [result.score for result in sorted(results, key=lambda result: result.index)]


def overlap(space: LoadedModel, a: str, b: str) -> float:
    """The share of a's weight in words that b has, with weights 0.001 / (0.001 + p(word))."""
    words, others = space.tokenizer.words(a), set(space.tokenizer.words(b))
    shares = [space.probabilities[space.ids[word]] if word in space.ids else 0 for word in words]
    weights = 0.001 / (0.001 + np.array(shares))
    return float(weights @ [word in others for word in words] / (weights.sum() or 1))


def bm25(space: LoadedModel, questions: Questions) -> Ranker:
    """Lucene's formula, with k1 = 1.2 and b = 0.75, over the candidates of all the questions."""
    texts = [space.tokenizer.words(answer) for rows in questions.values() for answer, _ in rows]
    holding = Counter(word for text in texts for word in set(text))
    mean_length = np.mean([len(text) for text in texts])

    def score(question: str, answer: str) -> float:
        counts = Counter(space.tokenizer.words(answer))
        damping = 1.2 * (0.25 + 0.75 * counts.total() / mean_length)
        return sum(
            np.log(1 + (len(texts) - holding[word] + 0.5) / (holding[word] + 0.5))
            * (counts[word] / (counts[word] + damping))
            for word in space.tokenizer.words(question)
        )

    return one_by_one(score)


def mean_vector(space: LoadedModel, vectors: KeyedVectors, text: str) -> Array:
    known = [word for word in space.tokenizer.words(text) if word in vectors]
    return unit(vectors[known].mean(axis=0)) if known else np.zeros(vectors.vector_size)


def by_cosine(vector_of: Callable[[str], Array]) -> tuple[Comparer, Ranker]:
    def cosine(a: str, b: str) -> float:
        return float(vector_of(a) @ vector_of(b))

    return cosine, one_by_one(cosine)


def one_by_one(score: Comparer) -> Ranker:
    return lambda question, answers: [score(question, answer) for answer in answers]


def rank_milliseconds(models: Path, model: str, questions: Questions) -> list[float]:
    """Round trips to a server of one worker, each with another question and 100 sentences."""
    asked, answers = list(questions), [answer for rows in questions.values() for answer, _ in rows]
    chance, times = np.random.default_rng(0), []
    with wordkin_serving(models, model) as server, server.client() as http:
        for number in range(TIMED_REQUESTS + 1):
            passages = chance.choice(answers, 100, replace=False).tolist()
            body = {"query": asked[number % len(asked)], "passages": passages}
            started = time.perf_counter()
            http.post("/rank", json=body).raise_for_status()
            times.append(1000 * (time.perf_counter() - started))
    return times[1:]  # the first opens and calibrates the model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--models", type=Path, default=Path("models"))
    parser.add_argument("--model", default="default")
    parser.add_argument("--corpus", type=Path)
    parser.add_argument("--work", type=Path)
    parser.add_argument("--split", choices=["dev", "train"], default="dev")
    parser.add_argument("--no-timing", action="store_true")
    given = parser.parse_args()
    if bool(given.corpus) != bool(given.work):
        parser.error("word2vec needs both --corpus and --work")

    space = wordkin.load(given.model, given.models)
    pairs = read_rows(given.data / "sentences" / f"stsb-en-{given.split}.csv")
    questions = read_questions(given.data / "sentences" / f"trecqa-{given.split}.csv")
    methods: dict[str, tuple[Comparer | None, Ranker]] = {
        "wordkin /compare and /rank": (
            lambda a, b: compare(space, a, b).score,
            partial(ranked, space, consensus=False),
        ),
        "wordkin /rank with consensus": (None, partial(ranked, space, consensus=True)),
        "wordkin /v1/embeddings, cosine": by_cosine(lambda text: embed(space, [text]).vectors[0]),
        "weighted word overlap": (
            lambda a, b: (overlap(space, a, b) + overlap(space, b, a)) / 2,
            one_by_one(partial(overlap, space)),
        ),
        "BM25": (None, bm25(space, questions)),
    }
    if given.corpus:
        path, _ = measure.rival("skipgram", given.corpus, given.work)
        vectors = KeyedVectors.load_word2vec_format(str(path), binary=True)
        methods["mean of word2vec vectors"] = by_cosine(partial(mean_vector, space, vectors))

    print(f"{space.label}: {len(pairs):,} pairs, {len(questions)} questions\n")
    measure.print_table(
        ["method", f"STS-B {given.split}, Spearman", f"TrecQA {given.split}, MAP"],
        [
            [
                name,
                spearman(comparer, pairs) if comparer else "",
                mean_average_precision(ranker, questions),
            ]
            for name, (comparer, ranker) in methods.items()
        ],
    )
    if not given.no_timing:
        times = rank_milliseconds(given.models, given.model, questions)
        median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        print(f"\n/rank of 100 sentences: median {median:.1f} ms, 95th percentile {slow:.1f} ms")


if __name__ == "__main__":
    main()
