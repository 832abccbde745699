"""Categories, senses, and words placed from their uses, against baselines.

    python scripts/bench groups --data DIR --models DIR --more wiki-5m.txt --corpus FILE --work DIR

`--more` is text that the model has not seen. Without --corpus and --work, word2vec is left out.
`--split train` is the one to tune senses on.
"""

import argparse
import csv
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from gensim.models import KeyedVectors
from sklearn.cluster import KMeans

import measure
import wordkin
from wordkin.arrays import Array, unit
from wordkin.query.senses import grouping
from wordkin.query.senses.surroundings import surroundings
from wordkin.space import Space
from wordkin.text.sentences import split_sentences

DRAWS = 5
HIDDEN_WORDS = 300


class Use(NamedTuple):
    text: str
    start: int
    sense: str


def purity(groups: Iterable[object], classes: list[str]) -> float:
    members = defaultdict(Counter)
    for group, name in zip(groups, classes, strict=True):
        members[group][name] += 1
    return sum(max(counts.values()) for counts in members.values()) / len(classes)


def categories(space: Space, given: argparse.Namespace) -> None:
    with (given.data / "words/ap-categories.csv").open(encoding="utf-8") as file:
        listed = {row["word"]: row["category"] for row in csv.DictReader(file) if row["word"]}
    known = {word: name for word, name in listed.items() if word in space.ids}
    words, classes, size = (
        sorted(known),
        [known[w] for w in sorted(known)],
        len(set(listed.values())),
    )

    def by_k_means(vectors: Array) -> float:
        runs = (KMeans(size, n_init=10, random_state=seed) for seed in range(DRAWS))
        return float(np.mean([purity(run.fit_predict(vectors), classes) for run in runs]))

    groups = space.cluster(words, groups=size).groups
    homes = {member.word: group.label for group in groups for member in group.words}
    ours = space.dense.unit[[space.ids[word] for word in words]]
    rows = [["wordkin", purity(map(homes.get, words), classes), by_k_means(ours)]]
    if given.corpus:
        path, _ = measure.rival("skipgram", given.corpus, given.work)
        rival = KeyedVectors.load_word2vec_format(str(path), binary=True)
        vectors = unit(unit(rival[words]) - unit(rival.vectors).mean(axis=0))
        rows.append(
            ["word2vec", purity(grouping.split(vectors, size), classes), by_k_means(vectors)]
        )
    title = f"AP purity, {len(words)} of {len(listed)} words"
    measure.print_table([title, "/cluster's method", "scikit-learn's k-means"], rows)


def read_uses(folder: Path, split: str) -> list[Use]:
    lines = (folder / f"{split}.data.txt").read_text(encoding="utf-8").splitlines()
    uses = []
    for line, sense in zip(lines, (folder / f"{split}.gold.txt").read_text().split(), strict=True):
        place, text = line.split("\t", 1)
        start = list(re.finditer(r"\S+", text))[int(place)].start()
        uses.append(Use(text, start, sense))
    return uses


def sense_accuracies(space: Space, word: str, train: list[Use], test: list[Use]) -> list[float]:
    def chosen(use: Use, senses: dict[str, list[str]] | None = None) -> str | None:
        sense = space.disambiguate(word, use.text, senses, start=use.start, k=1).sense
        return sense and sense.label

    [(commonest, _)], votes = (
        Counter(use.sense for use in train).most_common(1),
        defaultdict(Counter),
    )
    for use in train:
        votes[chosen(use)][use.sense] += 1
    mapped = {induced: counts.most_common(1)[0][0] for induced, counts in votes.items()}
    by_sense = defaultdict(list)
    for use in train:
        by_sense[use.sense].append(use.text)
    chance = random.Random(0)
    draws = [{s: chance.sample(own, 5) for s, own in by_sense.items()} for _ in range(DRAWS)]
    return [
        np.mean([use.sense == commonest for use in test]),
        np.mean([use.sense == mapped.get(chosen(use), commonest) for use in test]),
        np.mean([use.sense == chosen(use, examples) for examples in draws for use in test]),
    ]


def senses(space: Space, given: argparse.Namespace) -> None:
    rows = []
    for folder in sorted(path for path in (given.data / "senses").iterdir() if path.is_dir()):
        train, test = read_uses(folder, "train"), read_uses(folder, given.split)
        rows.append([folder.name, *sense_accuracies(space, folder.name, train, test)])
    rows.append(["mean", *np.mean([row[1:] for row in rows], axis=0)])
    measure.print_table(["word", "most frequent sense", "induced senses", "five examples"], rows)


def hidden_words(space: Space, given: argparse.Namespace) -> None:
    """/infer uses neither the vector nor the counts of a word that it is asked about."""
    uses, counts = defaultdict(list), space.stored.vocabulary.counts
    for line in given.more.read_text(encoding="utf-8").split("\n"):
        for sentence in split_sentences(line, "en"):
            if 8 <= len(words := space.tokenizer.words(sentence)) <= 40:
                for word in set(words):
                    uses[word].append(sentence)
    chance, rows = random.Random(0), []
    fitting = (w for w, n in zip(space.entries, counts, strict=True) if 100 <= n <= 2000)
    hidden = chance.sample([w for w in fitting if w.isalpha() and len(uses[w]) >= 6], HIDDEN_WORDS)
    for size in (1, 3, 6):
        ranks = defaultdict(list)
        for word in hidden:
            sentences = chance.sample(uses[word], size)
            around = np.concatenate([surroundings(space, word, text).ids for text in sentences])
            weights = 0.001 / (0.001 + space.probabilities[around])
            for method, vector in {
                "/infer": np.array(space.infer(word, sentences).vector, np.float32),
                "weighted mean of the other words": weights @ space.dense.unit[around],
            }.items():
                cosines = space.dense.unit @ vector.astype(np.float32)
                ranks[method].append(np.count_nonzero(cosines >= cosines[space.ids[word]]))
        rows += [
            [size, method, f"{np.median(own):,.0f}", np.mean(np.array(own) <= 100)]
            for method, own in ranks.items()
        ]
    measure.print_table(
        ["sentences", "method", "true vector's median rank", "in the top 100"], rows
    )


def main() -> None:
    trials = {trial.__name__: trial for trial in (categories, senses, hidden_words)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("data", "models", "more"):
        parser.add_argument(f"--{name}", type=Path, required=True)
    parser.add_argument("--model", default="default")
    parser.add_argument("--corpus", type=Path)
    parser.add_argument("--work", type=Path)
    parser.add_argument("--split", choices=["test", "train"], default="test")
    parser.add_argument("--only", choices=trials, action="append")
    given = parser.parse_args()
    for name in given.only or trials:
        trials[name](wordkin.load(given.model, given.models), given)


if __name__ == "__main__":
    main()
