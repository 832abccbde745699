"""Fits the weights of wordkin/reuse/verdict.py, and tries each part of the data left out.

    python scripts/bench reuse_weights --data DIR --models DIR --model NAME

The model needs an encoder for the weights of paraphrase.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

import wordkin
from measure import print_table
from reuse_sets import Pair, labelled_pairs
from wordkin.reuse import verdict
from wordkin.reuse.alignment import Evidence
from wordkin.reuse.answers import AuthoredText
from wordkin.reuse.comparison import Comparison
from wordkin.reuse.verdict import Weights

FALSE_ACCUSATION = 5  # misses that one is as bad as
SHRINKAGE = 0.02  # or the weights would grow without end on data that they separate


def evidence_of(space, pair: Pair) -> dict[str, Evidence]:
    text, source = [AuthoredText(text=pair.text)], [AuthoredText(text=pair.source)]
    check = Comparison(space, text, source, [], [], {})
    links = check.copying.links(check.units, check.sources, check.authors)
    found = {"copied": check.copying.evidence(links)}
    if check.paraphrases:
        offered = check.texts.units(check.sources)
        found["paraphrased"] = check.paraphrases.evidence(check.units, offered, check.authors)
    return found


def scorer(found: list[Evidence]):
    """A function from weights to the log-odds of each pair's best chain."""
    pairs = np.repeat(np.arange(len(found)), [len(one.chains) for one in found])
    chains, features, skips = map(np.concatenate, zip(*(one[1:] for one in found), strict=True))
    whole = Evidence(None, pairs << 32 | chains, features, skips)

    def scores(weights: Weights) -> np.ndarray:
        best = np.full(len(found), -weights.threshold, float)
        np.maximum.at(best, pairs, verdict.log_odds(whole, verdict.gains(whole, weights), weights))
        return best

    return scores


def fit(scores, start: Weights, scale: np.ndarray, reused: np.ndarray, used: np.ndarray) -> Weights:
    """By logistic regression on the `used` pairs."""

    def weights(values) -> Weights:
        skip = start.skip * values[-1] / start.threshold
        return Weights(tuple(values[:-1]), skip, values[-1], start.most)

    def loss(values) -> float:
        odds = scores(weights(values))
        losses = np.where(reused, np.logaddexp(0, -odds), FALSE_ACCUSATION * np.logaddexp(0, odds))
        return losses[used].sum() + SHRINKAGE * np.square(values * scale).sum()

    return weights(minimize(loss, [*start.features, start.threshold], method="Nelder-Mead").x)


def report(kind: str, start: Weights, pairs: list[Pair], found: list[dict]) -> None:
    own = [n for n, pair in enumerate(pairs) if pair.kind in (kind, "honest")]
    scores, parts = scorer([found[n][kind] for n in own]), np.array([pairs[n].part for n in own])
    reused, rows = np.array([pairs[n].kind == kind for n in own]), []
    scale = np.append(np.vstack([found[n][kind].features for n in own]).std(axis=0), 1)
    for part in [*sorted(set(parts)), "none"]:
        weights = fit(scores, start, scale, reused, parts != part)
        odds, tried = scores(weights), (parts == part) | (part == "none")
        counts = [
            f"{(odds[of] > 0).sum()} of {of.sum()}" for of in (tried & reused, tried & ~reused)
        ]
        shown = " ".join(f"{value:.3g}" for value in (*weights.features, *weights[1:3]))
        rows.append([part, shown, *counts, f"{odds[tried & ~reused].max():.1f}"])
    header = ["weights, skip and threshold", kind, "honest accused", "their highest log-odds"]
    print_table(["left out", *header], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--models", type=Path, default=Path("models"))
    parser.add_argument("--model", default="default")
    options = parser.parse_args()
    space, pairs = wordkin.load(options.model, options.models), labelled_pairs(options.data)
    found = [evidence_of(space, pair) for pair in pairs]
    report("copied", verdict.COPYING, pairs, found)
    if space.encoder:
        report("paraphrased", verdict.PARAPHRASE, pairs, found)


if __name__ == "__main__":
    main()
