"""Groups of words, each labelled by its central ones."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel, Field

from wordkin.arrays import Array, top, unit
from wordkin.errors import InputError, LimitExceeded
from wordkin.query.core import rounding
from wordkin.query.core.arguments import check_whole
from wordkin.query.core.loaded_model import Answer, LoadedModel
from wordkin.query.senses import grouping
from wordkin.query.vectors.spelling import spelled_vector

DEFAULT_TOP = 200
MAX_WORDS = 5000  # time and memory grow with the square of this
MAX_GROUPS = 500
_MOST_CHOSEN = 50
_LABEL_WORDS = 3


class Member(BaseModel):
    word: str
    score: float = Field(description="The cosine with the group's centre.")
    inferred: bool = Field(description="Whether its vector was composed from its spelling.")


class Group(BaseModel):
    label: str = Field(description="The three most central words.")
    cohesion: float = Field(description="The mean of the words' scores.")
    words: list[Member] = Field(description="The most central first.")


class Clusters(Answer):
    groups: list[Group] = Field(description="The largest first.")
    silhouette: float = Field(description="How well the groups stand apart, from -1 to 1.")
    unknown_words: list[str] = Field(description="Given words that have no vector in this model.")


def cluster(
    model: LoadedModel,
    words: Sequence[str] | None = None,
    *,
    top: int | None = None,
    groups: int | None = None,
    infer: bool = False,
) -> Clusters:
    """Group `words`, or the `top` most frequent. Without `groups`, their number is chosen."""
    _check(words, top, groups)
    asked = model.entries[: top or DEFAULT_TOP] if words is None else words
    placed, unknown = _place(model, asked, infer)
    if not placed:
        model.id_of(asked[0])
        raise InputError("None of these words has a vector: their contexts carry no weight.")
    if groups is not None and groups > len(placed):
        raise InputError(
            f"groups is {groups}, and only {len(placed)} different words have vectors. "
            "Ask for fewer groups, or leave their number out."
        )
    names = sorted(placed)  # so that the order they came in does not matter
    vectors = np.array([placed[name] for name in names], np.float32)
    if groups is None:
        labels = grouping.split_naturally(vectors, min((len(names) + 1) // 2, _MOST_CHOSEN))
    else:
        labels = grouping.split(vectors, groups)
    described = [
        _describe(model, [names[row] for row in rows], vectors[rows])
        for rows in (np.flatnonzero(labels == label) for label in range(labels.max() + 1))
    ]
    return Clusters(
        model=model.label,
        groups=sorted(described, key=lambda group: (-len(group.words), group.label)),
        silhouette=round(grouping.silhouette(vectors, labels), rounding.COSINE_DECIMALS),
        unknown_words=[] if words is None else unknown,
    )


def _check(words: Sequence[str] | None, top: int | None, groups: int | None) -> None:
    check_whole("top", top)
    check_whole("groups", groups)
    if words is not None:
        if top is not None:
            raise InputError("Give words, or top for the most frequent ones, but not both.")
        if isinstance(words, str) or not len(words):
            raise InputError("words is a list of one or more words.")
    size = (top or 0) if words is None else len(words)
    if size > MAX_WORDS:
        raise LimitExceeded(f"Up to {MAX_WORDS:,} words can be grouped at once, not {size:,}.")
    if groups is not None and groups > MAX_GROUPS:
        raise LimitExceeded(f"groups is {groups:,}, and the limit is {MAX_GROUPS}.")


def _place(
    model: LoadedModel, words: Sequence[str], infer: bool
) -> tuple[dict[str, Array], list[str]]:
    """Unit vectors by vocabulary spelling, and the words that have none."""
    vectors, placed, unknown = model.dense.unit, {}, []
    for word in dict.fromkeys(words):
        vector = None
        if (found := model.find(word)) is not None:
            name, vector = model.entries[found], vectors[found]
        elif infer:
            name, vector = model.tokenizer.entry(word), spelled_vector(model, word)
        if vector is not None and vector.any():
            placed[name] = vector
        else:
            unknown.append(word)
    return placed, unknown


def _describe(model: LoadedModel, names: list[str], vectors: Array) -> Group:
    scores = rounding.cosines(vectors @ unit(vectors.sum(axis=0)))
    members = [
        Member(word=names[row], score=scores[row], inferred=names[row] not in model.ids)
        for row in top(scores, len(names))
    ]
    return Group(
        label=", ".join(member.word for member in members[:_LABEL_WORDS]),
        cohesion=rounding.cosines(scores.mean(keepdims=True)).item(),
        words=members,
    )
