"""Questions about sets of words: how alike two sets are, and which word does not belong."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel, Field

from wordkin.arrays import Array, top, unit
from wordkin.errors import InputError, Unanswerable
from wordkin.query.core import rounding
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.vectors.geometry import Point, zero_vector
from wordkin.query.vectors.points import Infer, inference, locate_all
from wordkin.query.vectors.selection import SpaceAnswer, choose


class SetSimilarity(SpaceAnswer):
    a: list[str]
    b: list[str]
    score: float = Field(description="The cosine of the two sets' mean vectors.")
    matrix: list[list[float]] = Field(description="Cosines: a row for each of a, a column for b.")


class WordFit(BaseModel):
    word: str
    score: float = Field(description="The cosine with the mean of all the words.")


class OddOneOut(SpaceAnswer):
    word: str = Field(description="The one that fits least.")
    words: list[WordFit] = Field(description="The oddest first.")


def set_similarity(
    model: LoadedModel, a: Sequence[str], b: Sequence[str] | None = None, *, infer: Infer = False
) -> SetSimilarity:
    """Two sets as wholes, and each word of one against each of the other. `b` defaults to `a`."""
    rows = _located(model, "a", a, infer)
    columns = rows if b is None else _located(model, "b", b, infer)
    left, right = _vectors(rows), _vectors(columns)
    score = unit(left.mean(axis=0, keepdims=True)) @ unit(right.mean(axis=0))
    return SetSimilarity(
        model=model.label,
        space="dense",
        a=[point.word for point in rows],
        b=[point.word for point in columns],
        score=rounding.cosines(score).item(),
        matrix=rounding.cosines(unit(left) @ unit(right).T).tolist(),
        **inference(rows if b is None else rows + columns),
    )


def odd_one_out(model: LoadedModel, words: Sequence[str], *, infer: Infer = False) -> OddOneOut:
    """The word that lies farthest from the mean of them all."""
    points = list({p.word: p for p in _located(model, "words", words, infer)}.values())
    if len(points) < 3:
        raise InputError(f"An odd one out takes three different words or more, not {len(points)}.")
    vectors = unit(_vectors(points))
    scores = rounding.cosines(vectors @ unit(vectors.mean(axis=0)))
    fits = [WordFit(word=points[i].word, score=scores[i]) for i in top(-scores, len(points))]
    return OddOneOut(
        model=model.label, space="dense", word=fits[0].word, words=fits, **inference(points)
    )


def _located(model: LoadedModel, name: str, words: Sequence[str], infer: Infer) -> list[Point]:
    points = locate_all(choose(model, "dense", "cosine"), name, words, infer)
    if not points:
        raise InputError(f"{name} needs at least one word.")
    if reason := zero_vector(*points):
        raise Unanswerable(reason)
    return points


def _vectors(points: Sequence[Point]) -> Array:
    return np.array([point.values for point in points])
