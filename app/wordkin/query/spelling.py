"""A vector for a word that the corpus lacks, from its spelling."""

from wordkin.arrays import Array, unit
from wordkin.query.lexicon import Lexicon


def spelled_vector(lexicon: Lexicon, word: str) -> Array | None:
    """A unit vector, or None where the spelling gives no clue."""
    near = [lexicon.ids[entry] for entry in lexicon.suggestions(word)]
    return unit(lexicon.dense.unit[near].sum(axis=0)) if near else None
