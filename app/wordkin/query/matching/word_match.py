"""Which words of two texts answer to each other, and how well."""

from typing import Literal

import numpy as np
from pydantic import BaseModel, Field
from rapidfuzz import process
from rapidfuzz.distance import Indel, Prefix

from wordkin.arrays import Array
from wordkin.errors import LimitExceeded
from wordkin.query.core.lexicon import Lexicon
from wordkin.query.matching.calibration import BEST_SUBSTITUTE, calibration
from wordkin.query.matching.traits import Traits

Kind = Literal["same", "variant", "related"]

MAX_PAIRS = 25_000_000  # of different words, one from each side
VARIANT = 0.875  # exact in float32, so that a match can be compared with it
RELATED = 0.5  # at most: words used alike are often rivals, such as piano and flute

_SHORTEST_STEM = 3
_LONGEST_ENDING = 3  # of the shorter word: "slic|es" and "slic|ing"
_TYPO = 0.82  # the share of letters in common: one changed in six, or one dropped in four
_LONGEST_WORD = 40  # comparing spellings takes time by the product of their lengths


class Match(BaseModel):
    kind: Kind = Field(
        description="The same word, another form or spelling of it, or a word used alike."
    )
    match: float = Field(description="1 for the same word, and less for the other kinds.")


def kind_of(match: float) -> Kind:
    return "same" if match == 1 else "variant" if match == VARIANT else "related"


def match_table(lexicon: Lexicon, a: Traits, b: Traits, *, digits: bool) -> Array:
    """Matches between the different words `a` (rows) and `b` (columns), as float32.

    A model without dense vectors finds the same words and their variants only.
    """
    if len(a.ids) * len(b.ids) > MAX_PAIRS:
        raise LimitExceeded(
            f"{len(a.ids):,} different words against {len(b.ids):,} make more than "
            f"{MAX_PAIRS:,} pairs. Send shorter texts; /reuse takes long ones."
        )
    table = np.zeros((len(a.ids), len(b.ids)), np.float32)
    left, right = _variable_spellings(a), _variable_spellings(b)
    any_stem, variants = _common_stems(left, right)
    variants |= _misspelt(left, a.known, right) | _misspelt(right, b.known, left).T
    if lexicon.model.vectors is not None:
        rows, columns = a.substitutable(digits), b.substitutable(digits)
        cells, scale, unit = np.ix_(rows, columns), calibration(lexicon), lexicon.dense.unit
        cosines = unit[a.ids[rows]] @ unit[b.ids[columns]].T
        # Their use tells "riding" as a form of "ride" from "ridge".
        variants[cells] = any_stem[cells] & (cosines > scale.chance)
        # Among colours or countries every cosine is high, so there it takes a higher one to match.
        cosines -= scale.near * (np.add.outer(a.crowding[rows], b.crowding[columns]) / 2 - 1)
        table[cells] = RELATED * (scale(cosines) / BEST_SUBSTITUTE) ** 2
    table[variants] = VARIANT
    table[np.equal.outer(a.ids, b.ids)] = 1
    return table


def _variable_spellings(words: Traits) -> list[str]:
    """Empty for a word without variants: E1041 is no form of E1042, nor "then" of "the"."""
    fixed = zip(words.spellings, (words.function_word | words.has_digit).tolist(), strict=True)
    return ["" if is_fixed or len(word) > _LONGEST_WORD else word for word, is_fixed in fixed]


def _common_stems(left: list[str], right: list[str]) -> tuple[Array, Array]:
    """Pairs that may share a stem, and those in which it makes up most of both words."""
    lengths = [np.array(list(map(len, side)), np.int8) for side in (left, right)]
    shorter, longer = np.minimum.outer(*lengths), np.maximum.outer(*lengths)
    stem = process.cdist(left, right, scorer=Prefix.similarity, dtype=np.int8)
    possible = (stem >= _SHORTEST_STEM) & (stem >= shorter - _LONGEST_ENDING)
    possible &= (stem > _SHORTEST_STEM) | (longer > shorter)  # Iran and Iraq
    return possible, possible & (3 * stem >= 2 * longer)


def _misspelt(words: list[str], known: Array, others: list[str]) -> Array:
    """Pairs in which a word that the model lacks is a slip or two from the other."""
    unknown = [place for place in np.flatnonzero(~known).tolist() if words[place]]
    typed = [words[place] for place in unknown]
    pairs = np.zeros((len(words), len(others)), bool)
    if typed:
        pairs[unknown] = process.cdist(typed, others, scorer=Indel.normalized_similarity) > _TYPO
    return pairs
