"""Fit the weights of the relations scorer to WordNet, and write them into the package.

    python scripts/fit_relations.py CORPUS... [--cache DIR]

Each corpus is built with and without `--prior general`, as far as the scorer. Its candidate pairs
are labelled by WordNet (Debian's wordnet-base), of which only the weights enter the product.
docs/relations.md names the corpora behind the shipped weights.
"""

import argparse
import csv
import pickle
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from unittest import mock

import numpy as np
from bench.wordnet import WordNet
from sklearn.linear_model import LogisticRegression

import wordkin
from wordkin.pipeline.relations import scorer as scoring
from wordkin.pipeline.relations import stage
from wordkin.pipeline.relations.scorer import CLASSES, Scorer

RELATED, SYNONYM, OPPOSITE, SIBLING, UNRELATED = range(len(CLASSES))
UNKNOWN = -1
PAIRS = 200_000  # drawn from a corpus, at most
# WordNet lacks many true links, so each that it has counts for several.
CLASS_WEIGHTS = {RELATED: 1, SYNONYM: 3, OPPOSITE: 2, SIBLING: 2, UNRELATED: 1}


class Reached(Exception):
    """Ends a build at the scorer."""


def scorer_of(corpus: Path, prior: str | None, folder: Path) -> Scorer:
    kept = folder / f"{corpus.stem}-{prior}.pickle"
    if not kept.exists():
        stop = mock.patch.object(stage, "scored_lists", side_effect=Reached)
        with stop as called, suppress(Reached):
            wordkin.build(corpus, "fitting", folder, prior=prior)
        kept.write_bytes(pickle.dumps(called.call_args.args[1]))
    return pickle.loads(kept.read_bytes())


class Labeller:
    def __init__(self, wordnet: WordNet) -> None:
        self.wordnet, self.held_out = wordnet, set(wordnet.held_out_words())
        self.known = set(wordnet.synonyms)
        self.lemmas = cache(lambda word: wordnet.bases(word.replace(" ", "_")) & self.known)

    def label(self, a: str, b: str) -> int:
        ours, theirs, wordnet = self.lemmas(a), self.lemmas(b), self.wordnet
        if not (ours and theirs) or ours & theirs or (ours | theirs) & self.held_out:
            return UNKNOWN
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

    def examples(self, scorer: Scorer) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """Features and labels of the candidates for the corpus's words, common words more often.

        WordNet has few terms. Two that differ in a word take that word's label, and others that
        share words count as unrelated, so that sharing a word earns nothing.
        """
        words, ids = scorer.words, scorer.candidates.ids
        a, b = np.nonzero(ids >= 0)[0], ids[ids >= 0]
        odds = np.log(words.vocabulary.counts[a] + 1.05) ** 2
        drawn = np.argsort(np.random.default_rng(0).exponential(1 / odds))[:PAIRS]
        a, b = a[drawn], b[drawn]
        differences, spelt = words.differences(a, b), words.spellings
        labels = np.array(list(map(self.label, spelt[differences.a], spelt[differences.b])))
        labels[(labels == UNKNOWN) & (differences.contained | differences.overlapping)] = UNRELATED
        known = labels != UNKNOWN
        return scorer.features(a[known], b[known]), labels[known]


def fit(examples: list[tuple[dict[str, np.ndarray], np.ndarray]]) -> dict[str, np.ndarray]:
    """Each feature's weights, relative to those of the last class."""
    names = list(examples[0][0])
    table = np.hstack([np.array(list(features.values()), float) for features, _ in examples]).T
    scales = np.where(table.std(axis=0) > 0, table.std(axis=0), 1)
    model = LogisticRegression(
        C=0.1, fit_intercept=False, class_weight=CLASS_WEIGHTS, solver="newton-cholesky"
    )
    model.fit(table / scales, np.concatenate([labels for _, labels in examples]))
    weights = (model.coef_[:-1] - model.coef_[-1]) / scales
    return dict(zip(names, weights.T, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--cache", type=Path, help="keeps the builds, for trying other features")
    given = parser.parse_args()
    labeller, rows = Labeller(WordNet(given.wordnet)), [["model", "feature", *CLASSES[:-1]]]
    with tempfile.TemporaryDirectory() as scratch:
        for model, prior in (("counts", None), ("encoder", "general")):
            folder = given.cache or Path(scratch)
            examples = [labeller.examples(scorer_of(one, prior, folder)) for one in given.corpora]
            print(model, np.bincount(np.concatenate([labels for _, labels in examples])), "pairs")
            rows += [[model, name, *weights.round(3)] for name, weights in fit(examples).items()]
    with Path(scoring.__file__).with_name(scoring.WEIGHTS).open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    main()
