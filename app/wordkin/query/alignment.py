"""Which words of two texts answer to each other, how well, and how much each word matters."""

from typing import Literal

import numpy as np
from pydantic import BaseModel, Field
from rapidfuzz import process
from rapidfuzz.distance import Indel, Prefix

from wordkin.arrays import Array
from wordkin.errors import LimitExceeded
from wordkin.query.calibration import (
    BEST_SUBSTITUTE,
    NEIGHBORHOOD,
    calibration,
    has_digit,
    substitutable,
)
from wordkin.query.passages import Reader
from wordkin.text.stop_words import ENGLISH

Kind = Literal["same", "variant", "related"]

MAX_PAIRS = 25_000_000  # of different words, one from each side
VARIANT = 0.875  # exact in float32, so that a match can be compared with it
RELATED = 0.5  # at most: words used alike are often rivals, such as piano and flute

_HALF_WEIGHT_SHARE = 3e-4
_FUNCTION_WORD = 0.5  # "what" and "I" are rare in much written text, and still say little
_NUMBER = 2.5  # texts that differ in a figure say different things
_SHORTEST_STEM = 3
_LONGEST_ENDING = 3  # of the shorter word: "slic|es" and "slic|ing"
_TYPO = 0.82  # the share of letters in common: one changed in six, or one dropped in four
_LONGEST_WORD = 40  # comparing spellings takes time by the product of their lengths


class Occurrence(BaseModel):
    word: str = Field(description="As the model spells it.")
    start: int = Field(description="In code points, into the text as it was sent.")
    end: int


class Match(BaseModel):
    kind: Kind = Field(
        description="The same word, another form or spelling of it, or a word used alike."
    )
    match: float = Field(description="1 for the same word, and less for the other kinds.")


def kind_of(match: float) -> Kind:
    return "same" if match == 1 else "variant" if match == VARIANT else "related"


def check_length(texts: list[str], limit: int, what: str) -> None:
    if (length := sum(map(len, texts))) > limit:
        raise LimitExceeded(f"{what} may have {limit:,} characters, not {length:,}. Send less.")


def importance(reader: Reader, ids: Array, *, number: float = _NUMBER) -> Array:
    """About 1 for a rare word with a definite meaning, and next to 0 for the commonest."""
    words = [reader.word(word) for word in ids.tolist()]
    factors = [_FUNCTION_WORD if w in ENGLISH else number if has_digit(w) else 1 for w in words]
    rarity = _HALF_WEIGHT_SHARE / (_HALF_WEIGHT_SHARE + reader.shares(ids))
    # Vague words, such as "make" and "thing", have few close neighbours.
    weights: Array = rarity * factors * _crowding(reader, ids)
    return weights


def match_table(reader: Reader, a: Array, b: Array, *, digits: bool) -> Array:
    """Matches between the different words `a` (rows) and `b` (columns), as float32.

    A model without dense vectors finds the same words and their variants only.
    """
    if len(a) * len(b) > MAX_PAIRS:
        raise LimitExceeded(
            f"{len(a):,} different words against {len(b):,} make more than {MAX_PAIRS:,} pairs. "
            "Send shorter texts; /reuse takes long ones."
        )
    table = np.zeros((len(a), len(b)), np.float32)
    left, right = _spellings(reader, a), _spellings(reader, b)
    short_stem, variants = _common_stems(left, right)
    variants |= _misspelt(reader, a, left, right) | _misspelt(reader, b, right, left).T
    if reader.lexicon.model.vectors is not None:
        rows, columns = _placed(reader, a, digits), _placed(reader, b, digits)
        cells, scale = np.ix_(rows, columns), calibration(reader.lexicon)
        cosines = reader.vectors(a[rows]) @ reader.vectors(b[columns]).T
        # Their use tells "riding" as a form of "ride" from "ridge".
        variants[cells] = short_stem[cells] & (cosines > scale.chance)
        # Among colours or countries every cosine is high, so there it takes a higher one to match.
        crowding = np.add.outer(_crowding(reader, a[rows]), _crowding(reader, b[columns])) / 2
        cosines -= scale.near * (crowding - 1)
        table[cells] = RELATED * (scale(cosines) / BEST_SUBSTITUTE) ** 2
    table[variants] = VARIANT
    table[np.equal.outer(a, b)] = 1
    return table


def _placed(reader: Reader, ids: Array, digits: bool) -> Array:
    """Positions of the words that may match others by their vectors."""
    content = np.array([reader.word(word) not in ENGLISH for word in ids.tolist()], bool)
    return np.flatnonzero(content & substitutable(reader, ids, digits=digits))


def _spellings(reader: Reader, ids: Array) -> list[str]:
    """Empty for a word without variants: E1041 is no form of E1042, nor "then" of "the"."""
    words = (reader.word(word) for word in ids.tolist())
    return ["" if len(w) > _LONGEST_WORD or w in ENGLISH or has_digit(w) else w for w in words]


def _common_stems(left: list[str], right: list[str]) -> tuple[Array, Array]:
    """Pairs that may share a stem, and those in which it makes up most of both words."""
    lengths = [np.array([len(word) for word in side], np.int8) for side in (left, right)]
    shorter, longer = np.minimum.outer(*lengths), np.maximum.outer(*lengths)
    stem = process.cdist(left, right, scorer=Prefix.similarity, dtype=np.int8)
    possible = (stem >= _SHORTEST_STEM) & (stem >= shorter - _LONGEST_ENDING)
    possible &= (stem > _SHORTEST_STEM) | (longer > shorter)  # Iran and Iraq
    return possible, possible & (3 * stem >= 2 * longer)


def _misspelt(reader: Reader, ids: Array, words: list[str], others: list[str]) -> Array:
    """Pairs in which a word that the model lacks is a slip or two from the other."""
    unknown = [place for place in np.flatnonzero(ids >= reader.known) if words[place]]
    typed = [words[place] for place in unknown]
    pairs = np.zeros((len(words), len(others)), bool)
    pairs[unknown] = process.cdist(typed, others, scorer=Indel.normalized_similarity) > _TYPO
    return pairs


def _crowding(reader: Reader, ids: Array) -> Array:
    """How close each word's neighbours stand: 1 for a typical word, or an unknown one."""
    factors = np.ones(len(ids), np.float32)
    neighbors = reader.lexicon.model.neighbors
    if neighbors is not None and (typical := calibration(reader.lexicon).near):
        known = ids < reader.known
        factors[known] = (neighbors.scores[ids[known], NEIGHBORHOOD - 1] / typical).clip(0.5, 1.5)
    return factors
