"""Scoring rated pairs of words by Spearman's rank correlation."""

import re
from typing import Literal

import numpy as np
from pydantic import BaseModel

from wordkin.arrays import Array
from wordkin.errors import UnknownWord
from wordkin.evaluate.lookup import Lookup
from wordkin.evaluate.sets import SimilaritySet
from wordkin.formulas.metrics import Measure
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.vectors.geometry import Geometry, Point
from wordkin.query.vectors.selection import choose
from wordkin.recipe import Metric

_TAGGED = re.compile(r".+-[nvjar]", re.IGNORECASE)


class SimilarityScore(BaseModel):
    kind: Literal["similarity"] = "similarity"
    file: str
    metric: Metric
    pairs: int
    scored: int
    coverage: float  # the share of the pairs that the model scores without inferring
    inferred: int  # pairs with a word that was placed by its spelling
    guessed: int  # pairs that even so have no score, and get the median
    spearman: float | None


def score_similarity(
    model: LoadedModel, test: SimilaritySet, *, metric: Metric | None = None, infer: bool = False
) -> SimilarityScore:
    """Pairs with an unknown word are skipped, unless `infer` is set."""
    geometry = choose(model, "sparse" if metric and Measure(metric).takes_counts else None, metric)
    if infer:
        _ = model.dense  # its error names the remedy
    lookup, words = Lookup(model), {word for a, b, _ in test.pairs for word in (a, b)}
    asked = _without_tags(words, lookup)
    points = {word: _locate(geometry, lookup, asked[word], infer) for word in words}
    scores, inferred = np.full(len(test.pairs), np.nan), np.zeros(len(test.pairs), bool)
    for place, pair in enumerate(test.pairs):
        if (a := points[pair.a]) and (b := points[pair.b]):
            scores[place], inferred[place] = geometry.between(a, b), a.inferred or b.inferred
    # As /similarity shows them, so that scores which differ only by rounding count as ties.
    found = np.isfinite(scores)
    scores[found] = geometry.shown(scores[found]) * (1 if geometry.measure.higher_is_closer else -1)
    if infer and found.any():
        scores[~found] = np.median(scores[found])
    scored, ratings = np.isfinite(scores), np.array([pair.rating for pair in test.pairs])
    return SimilarityScore(
        file=test.name,
        metric=geometry.measure.metric,
        pairs=len(test.pairs),
        scored=int(scored.sum()),
        coverage=float(np.mean(found & ~inferred)),
        inferred=int(np.sum(found & inferred)),
        guessed=int(np.sum(scored & ~found)),
        spearman=spearman(scores[scored], ratings[scored]),
    )


def spearman(scores: Array, ratings: Array) -> float | None:
    """None unless both sides vary. Ties share their mean rank."""
    if len(np.unique(scores)) < 2 or len(np.unique(ratings)) < 2:
        return None
    return float(np.corrcoef(_ranks(scores), _ranks(ratings))[0, 1])


def _ranks(values: Array) -> Array:
    """scipy.stats has this too, and takes longer to import than a test set to score."""
    _, which, ties = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(ties) - (ties - 1) / 2)[which])


def _without_tags(words: set[str], lookup: Lookup) -> dict[str, str]:
    """MEN's lemma form ends every word in a part of speech, as in sun-n. A model may do so too."""
    tagged = all(map(_TAGGED.fullmatch, words))
    return {word: word[:-2] if tagged and lookup.find(word) is None else word for word in words}


def _locate(geometry: Geometry, lookup: Lookup, word: str, infer: bool) -> Point | None:
    if (found := lookup.find(word)) is not None:
        return geometry.locate(geometry.model.entries[found])
    if not infer or geometry.name != "dense" or geometry.model.find(word) is not None:
        return None
    try:
        return geometry.locate(word, infer=True)
    except UnknownWord:
        return None
