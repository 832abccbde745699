"""Fit the weights of the relations scorer, and write them into the package.

    python scripts/fit_relations.py --wikipedia FILE --large FILE --python DIR --dressage DIR

The corpora are wiki-5m, wiki-40m, the html folder of Debian's python3.11-doc, and ACTER's English
dressage texts. Each is built with and without `--prior general`, as far as the scorer.

WordNet (Debian's wordnet-base) labels their candidate pairs; only the weights enter the product.
It lacks most terms, fields' own senses and many true synonyms. So relation_labels.csv adds likely
pairs from the same corpora. These are model-labelled: a language model judged whether each means
the same in its corpus.
"""

import argparse
import csv
import pickle
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np
from bench.wordnet import WordNet
from scipy.optimize import minimize
from scipy.special import softmax

import wordkin
from wordkin.pipeline.relations import scorer as scoring
from wordkin.pipeline.relations import stage
from wordkin.pipeline.relations.scorer import CLASSES, Scorer

CORPORA = ("wikipedia", "large", "python", "dressage")
LABELS = Path(__file__).with_name("relation_labels.csv")
RELATED, SYNONYM, OPPOSITE, SIBLING, UNRELATED = range(len(CLASSES))
UNKNOWN = -1
ALLOWED = {"synonym": [0, 1, 0, 0, 0], "opposite": [0, 0, 1, 0, 0], "neither": [1, 0, 0, 1, 1]}
WORDS = 15_000  # of a corpus, with any general words
PAIRS = 90_000  # drawn from a corpus, at most
THINNING = 5  # one unrelated pair stands for so many, to save time
# WordNet lacks many true links, so each that it has counts for several.
CLASS_WEIGHTS = np.array([1, 5, 7, 2, THINNING])
MODEL_LABELLED_WEIGHT = 50
PENALTY = 100  # on the squared weights of standardised features
# These never count against a link. They are correlated, so free weights would cancel one another,
# and go wrong on text of another kind.
LIKENESSES = {"cosine", "lesser lead", "greater lead", "better rank", "worse rank", "substitution"}
LIKENESSES |= {"inner cosine", "inner rank", "bare cosine", "cosine in context", "grammar"}
LIKENESSES |= {"whole bare cosine", "inner cosine in context", "both cosines", "inner grammar"}
LIKENESSES |= {"other grammar"}
# Nor do these count for a synonym, or mixing would mean fixing, and wide narrow.
CONTRASTS = {"spelling", "inner look-alike", "listed", "and", "or", "versus", "parallel", "joined"}
CONTRASTS |= {"joined share", "terms joined"}


class Examples(NamedTuple):
    features: dict[str, np.ndarray]
    allowed: np.ndarray  # 1 for each class that a pair may have. Shape (pairs, classes).
    weights: np.ndarray


class Reached(Exception):
    """Ends a build at the scorer."""


def scorer_of(name: str, corpus: Path, prior: str | None, folder: Path) -> Scorer:
    kept = folder / f"{name}-{prior}.pickle"
    if not kept.exists():
        stop = mock.patch.object(stage, "scored_lists", side_effect=Reached)
        with stop as called, suppress(Reached):
            size = {"min_count": 10} if name == "large" else {"max_vocab": WORDS}
            wordkin.build(corpus, "fitting", folder, prior=prior, **size)
        kept.write_bytes(pickle.dumps(called.call_args.args[1]))
    return pickle.loads(kept.read_bytes())


class Labeller:
    def __init__(self, wordnet: WordNet) -> None:
        self.wordnet, self.held_out = wordnet, set(wordnet.held_out_words())
        self.known = set(wordnet.synonyms)
        self.lemmas = cache(lambda word: wordnet.bases(word.replace(" ", "_")) & self.known)

    def label(self, a: str, b: str) -> int:
        ours, theirs, wordnet = self.lemmas(a), self.lemmas(b), self.wordnet
        if not (ours and theirs) or (ours | theirs) & self.held_out:
            return UNKNOWN
        if ours & theirs:
            return UNRELATED
        for label, links in (
            (OPPOSITE, wordnet.antonyms),
            (SYNONYM, wordnet.synonyms),
            (OPPOSITE, wordnet.opposed),
            (RELATED, wordnet.linked),
        ):
            if any(links[word] & theirs for word in ours):
                return label
        siblings = any(wordnet.parents[x] & wordnet.parents[y] for x in ours for y in theirs)
        return SIBLING if siblings else UNRELATED

    def examples(self, scorer: Scorer) -> Examples:
        """The candidates for the corpus's words, and for common words more often.

        Two terms that differ in a word take that word's label. Other pairs that share words or
        letters count as unrelated, so that sharing earns nothing.
        """
        words, ids = scorer.words, scorer.candidates.ids
        a, b = np.nonzero(ids >= 0)[0], ids[ids >= 0]
        odds = np.log(words.vocabulary.counts[a] + 1.05) ** 2
        drawn = np.argsort(np.random.default_rng(0).exponential(1 / odds))[:PAIRS]
        a, b = a[drawn], b[drawn]
        features, differences = scorer.features(a, b), words.differences(a, b)
        spelt = words.spellings[differences.a], words.spellings[differences.b]
        labels = np.array(list(map(self.label, *spelt)))
        labels[(labels == UNKNOWN) & (differences.contained | differences.overlapping)] = UNRELATED
        is_shallow = features["look-alike"] | features["negated"] | features["marked"]
        is_shallow |= features["vague"]
        labels[is_shallow & (labels != OPPOSITE)] = UNRELATED
        # Many of WordNet's siblings are near synonyms. Those that a text sets side by side are not.
        labels[(labels == SIBLING) & (features["joined"] + features["listed"] == 0)] = RELATED
        is_spare = (labels == UNRELATED) & (np.arange(len(labels)) % THINNING > 0)
        kept = (labels != UNKNOWN) & ~is_spare
        features = {name: values[kept] for name, values in features.items()}
        return Examples(features, np.eye(len(CLASSES))[labels[kept]], CLASS_WEIGHTS[labels[kept]])

    def model_labelled(self, name: str, scorer: Scorer) -> Examples:
        ids, (_, *rows) = scorer.words.vocabulary.ids, csv.reader(LABELS.read_text().splitlines())
        name = "wikipedia" if name == "large" else name
        rows = [row[1:] for row in rows if row[0] == name and row[1] in ids and row[2] in ids]
        # Opposites are measured on the held-out words.
        rows = [row for row in rows if row[2] != "opposite" or self.held_out.isdisjoint(row)]
        a, b = np.array([(ids[term], ids[other]) for term, other, _ in rows], np.int32).T
        allowed = np.array([ALLOWED[label] for *_, label in rows])
        features = scorer.features(a, b)
        # A rule for "further details" adds nothing to that for "further".
        return Examples(features, allowed, MODEL_LABELLED_WEIGHT * ~features["vague"])


def fit(examples: list[Examples]) -> dict[str, np.ndarray]:
    """Each feature's weights by multinomial logistic regression. The last class has none."""
    features, allowed, importance = zip(*examples, strict=True)
    names, allowed, importance = list(features[0]), np.vstack(allowed), np.hstack(importance)
    table = np.hstack([np.array(list(own.values()), float) for own in features]).T
    means, scales = table.mean(axis=0), table.std(axis=0)
    means[scales == 0], scales[scales == 0] = 0, 1
    table, penalty = (table - means) / scales, PENALTY * (np.array(names) != "bias")[:, None]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(len(names), -1)
        chances = softmax(np.pad(table @ weights, ((0, 0), (0, 1))), axis=1)
        right = (chances * allowed).sum(axis=1, keepdims=True)
        errors = importance[:, None] * chances * (1 - allowed / right)
        value = (penalty * weights**2).sum() / 2 - importance @ np.log(right[:, 0])
        return value, (table.T @ errors[:, :-1] + penalty * weights).ravel()

    bounds = [(0 if name in LIKENESSES else None, None) for name in names for _ in CLASSES[:-1]]
    for name in CONTRASTS:
        bounds[names.index(name) * UNRELATED + SYNONYM] = (None, 0)
    found = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds, tol=1e-10)
    weights = found.x.reshape(len(names), -1) / scales[:, None]
    weights[names.index("bias")] -= means @ weights
    return dict(zip(names, weights, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in CORPORA:
        parser.add_argument(f"--{name}", type=Path, required=True)
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--cache", type=Path, help="keeps the builds, for trying other features")
    given = parser.parse_args()
    labeller, rows = Labeller(WordNet(given.wordnet)), [["model", "feature", *CLASSES[:-1]]]
    with tempfile.TemporaryDirectory() as scratch:
        for model, prior in (("counts", None), ("encoder", "general")):
            examples = []
            for name in CORPORA:
                scorer = scorer_of(name, getattr(given, name), prior, given.cache or Path(scratch))
                examples += [labeller.examples(scorer), labeller.model_labelled(name, scorer)]
            rows += [[model, name, *weights.round(3)] for name, weights in fit(examples).items()]
    with Path(scoring.__file__).with_name(scoring.WEIGHTS).open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    main()
