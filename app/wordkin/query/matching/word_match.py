"""Which words of two texts answer to each other, and how well."""

from typing import Literal

import numpy as np
from pydantic import BaseModel, Field
from rapidfuzz import process
from rapidfuzz.distance import OSA

from wordkin.arrays import Array
from wordkin.errors import LimitExceeded
from wordkin.query.core.forms import form_table
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.core.relations import contrasts
from wordkin.query.matching.calibration import BEST_SUBSTITUTE, calibration
from wordkin.query.matching.traits import Traits
from wordkin.text.forms import in_dictionary, respelled

Kind = Literal["same", "variant", "related"]

MAX_PAIRS = 25_000_000  # of different words, one from each side

# Set on the training files of STS-B and TrecQA.
VARIANT = 0.875  # exact in float32, so that a match can be compared with it
RELATED = 0.5  # at most: words used alike are often rivals, such as piano and flute
_MISSPELT_LETTERS = range(5, 41)  # shorter words lie a slip apart by chance, and longer are slow

# Set by reading the pairs that models of 25,000 to 40 million tokens give.
CLOSE = 0.1  # the least match that a reader would take for one
_HALF_TRUST = 150  # uses, at which a word's matches must be twice as close


class Match(BaseModel):
    kind: Kind = Field(
        description="The same word, another form or spelling of it, or a word used alike."
    )
    match: float = Field(description="1 for the same word, and less for the other kinds.")


def kind_of(match: float) -> Kind:
    return "same" if match == 1 else "variant" if match == VARIANT else "related"


def match_table(model: LoadedModel, a: Traits, b: Traits, *, digits: bool) -> Array:
    """Matches between the different words `a` (rows) and `b` (columns), as float32.

    A model without dense vectors finds the same words and their variants only.
    """
    if len(a.ids) * len(b.ids) > MAX_PAIRS:
        raise LimitExceeded(
            f"{len(a.ids):,} different words against {len(b.ids):,} make more than "
            f"{MAX_PAIRS:,} pairs. Send shorter texts; /reuse takes long ones."
        )
    table = np.zeros((len(a.ids), len(b.ids)), np.float32)
    if model.stored.vectors is not None:
        rows, columns = a.substitutable(digits), b.substitutable(digits)
        table[np.ix_(rows, columns)] = _related(model, a, rows, b, columns)
    table[form_variants(model, a.spellings, b.spellings)] = VARIANT
    table[_misspelt(model, a, b)] = VARIANT
    table[np.equal.outer(a.ids, b.ids)] = 1
    return table


def form_variants(model: LoadedModel, rows: list[str], columns: list[str]) -> Array:
    """Pairs that are forms or spellings of one word."""
    # "was" says nothing about "is", nor "can" about "cans".
    is_function_word = model.language.is_function_word
    fixed = (np.array(list(map(is_function_word, side)), bool) for side in (rows, columns))
    forms = form_table(model, rows, columns) & ~np.logical_or.outer(*fixed)
    return np.asarray(forms | _respellings(rows, columns))


def acceptable(model: LoadedModel, a: Traits, b: Traits, table: Array) -> Array:
    """The matches worth showing: no opposites, nor rare words that lie close by accident."""
    trust = np.minimum.outer(_trust(model, a), _trust(model, b))
    related = (table < VARIANT) & (table * trust >= CLOSE)
    for row in np.flatnonzero(related.any(axis=1)).tolist():
        opposes, columns = contrasts(model, a.ids.item(row)), np.flatnonzero(related[row])
        related[row, columns] = [not opposes(other) for other in b.ids[columns].tolist()]
    return np.asarray(related | (table >= VARIANT))


def may_be_misspelt(model: LoadedModel, word: str) -> bool:
    """Neither the model nor the language has it. E1041 is no slip for E1042."""
    return (
        len(word) in _MISSPELT_LETTERS
        and word.isalpha()
        and word not in model.ids
        and not in_dictionary(word, model.language.code)
    )


def _trust(model: LoadedModel, words: Traits) -> Array:
    """From 0 to 1. Imported vectors, and a prior's share of a vector, are taken on trust."""
    counts, prior = model.stored.vocabulary.counts, model.stored.prior
    if counts is None:
        return np.ones(len(words.ids), np.float32)
    ids = np.where(words.known, words.ids, 0)
    doubt = _HALF_TRUST / (_HALF_TRUST + counts[ids]) * (1 - prior.shares[ids] if prior else 1)
    return np.asarray(1 - doubt, np.float32)


def _related(model: LoadedModel, a: Traits, rows: Array, b: Traits, columns: Array) -> Array:
    scale, unit = calibration(model), model.dense.unit
    cosines = unit[a.ids[rows]] @ unit[b.ids[columns]].T
    # Among colours or countries every cosine is high, so there it takes a higher one to match.
    cosines -= scale.near * (np.add.outer(a.crowding[rows], b.crowding[columns]) / 2 - 1)
    return np.asarray(RELATED * (scale(cosines) / BEST_SUBSTITUTE) ** 2)


def _respellings(rows: list[str], columns: list[str]) -> Array:
    """Hyphens, accents and case make no other word, whatever the vectors say."""
    numbers: dict[str, int] = {}
    left, right = (
        np.array([numbers.setdefault(respelled(word), len(numbers)) for word in side], np.int64)
        for side in (rows, columns)
    )
    return np.asarray(np.equal.outer(left, right))


def _misspelt(model: LoadedModel, a: Traits, b: Traits) -> Array:
    """Pairs one slip apart: a letter added, dropped or changed, or two swapped."""
    rows, columns = a.spellings, b.spellings
    table = np.zeros((len(rows), len(columns)), bool)
    for cells, words, others in ((table, rows, columns), (table.T, columns, rows)):
        if places := [place for place, word in enumerate(words) if may_be_misspelt(model, word)]:
            typed = [words[place] for place in places]
            slips = process.cdist(typed, others, scorer=OSA.distance, score_cutoff=1, dtype=np.int8)
            cells[places] |= slips == 1
    return np.asarray(table & ~np.logical_or.outer(a.function_word, b.function_word))
