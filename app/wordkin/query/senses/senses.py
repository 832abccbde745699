"""A word's senses, each shown by its neighbours and by the contexts behind it."""

from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from wordkin.arrays import top
from wordkin.errors import InputError
from wordkin.formulas.grouping import first_of_each
from wordkin.query.core import rounding
from wordkin.query.core.arguments import check_number, check_whole
from wordkin.query.core.forms import heads_of
from wordkin.query.core.loaded_model import Answer, LoadedModel
from wordkin.query.senses.induction import Induced, induce
from wordkin.query.senses.tuning import FIRST_GROUPS
from wordkin.query.vectors.neighbors import Neighbor, named_neighbors

DEFAULT_MAX_SENSES = 6
DEFAULT_MAX_SIMILARITY = 0.5
_LABEL_WORDS = 3
_ROOM_FOR_FORMS = 20

Basis = Literal["counts", "vectors"]
BASIS = "counts, or vectors where the model has no window counts and the answer is rougher."


class SeenWith(BaseModel):
    word: str
    count: int = Field(description="Times that it stood within the other word's window.")


class Sense(BaseModel):
    index: int
    label: str = Field(description="The first three neighbours.")
    share: float = Field(description="Its part of the evidence; a rough guide to its frequency.")
    neighbors: list[Neighbor] = Field(
        description="Words like this one in this sense. The best fit scores 1."
    )
    contexts: list[SeenWith] = Field(description="The words around it that mark this sense.")


class Senses(Answer):
    word: str = Field(description="The word as the vocabulary spells it.")
    senses: list[Sense] = Field(description="The largest share first.")
    basis: Basis = Field(description=BASIS)
    reason: str | None = Field(description="Why there are no senses, if there are none.")


def senses(
    model: LoadedModel,
    word: str,
    k: int = 10,
    *,
    max_senses: int = DEFAULT_MAX_SENSES,
    max_similarity: float = DEFAULT_MAX_SIMILARITY,
) -> Senses:
    """Uses whose neighbours have a cosine above `max_similarity` are one sense."""
    check_whole("k", k)
    check_granularity(max_senses, max_similarity)
    found = model.id_of(word)
    induced = induce(model, found, max_senses, max_similarity)
    return Senses(
        model=model.label,
        word=model.entries[found],
        senses=describe(model, found, induced, k) if induced else [],
        basis=basis(model),
        reason=None if induced else too_rare(model.entries[found]),
    )


def check_granularity(max_senses: int, max_similarity: float) -> None:
    check_whole("max_senses", max_senses)
    check_number("max_similarity", max_similarity, 0, 1)
    if max_senses > FIRST_GROUPS:
        raise InputError(f"max_senses must be from 1 to {FIRST_GROUPS}, not {max_senses}.")


def basis(model: LoadedModel) -> Basis:
    return "vectors" if model.stored.window_counts is None else "counts"


def too_rare(word: str) -> str:
    return (
        f"No word goes with {word!r} often enough to show a sense. "
        "Build with more text that uses it."
    )


def describe(model: LoadedModel, word: int, induced: Induced, k: int) -> list[Sense]:
    profile, wanted = induced.profile, max(k, _LABEL_WORDS)
    described = []
    for index, fits in enumerate(induced.fits):
        order = top(fits, min(int(np.count_nonzero(fits)), _ROOM_FOR_FORMS * wanted))
        # With the word itself in front, none of its own forms is a first.
        heads = heads_of(model, np.append(word, induced.candidates[order]))
        best = order[first_of_each(heads)[1:]][:wanted]
        scores = rounding.cosines(fits[best] / fits[best[:1]])
        neighbors = named_neighbors(model, induced.candidates[best], scores)
        marks = np.flatnonzero(induced.senses == index)[:k]
        contexts = [
            SeenWith(word=model.entries[profile.ids[mark]], count=profile.counts[mark])
            for mark in marks
            if profile.counts is not None
        ]
        label = ", ".join(neighbor.word for neighbor in neighbors[:_LABEL_WORDS])
        described.append(
            Sense(
                index=index,
                label=label or model.entries[profile.ids[marks[0]]],
                share=round(float(induced.shares[index]), rounding.COSINE_DECIMALS),
                neighbors=neighbors[:k],
                contexts=contexts,
            )
        )
    return described
