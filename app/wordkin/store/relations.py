"""How pairs of words are related: synonyms, abbreviations, opposites and siblings."""

from dataclasses import dataclass
from enum import IntEnum

from wordkin.arrays import Array

CONFIDENT = 0.55  # from this confidence on, a synonym may stand for its word in a search


class Kind(IntEnum):
    """The numbers are stored."""

    RELATED = 0
    SYNONYM = 1
    OPPOSITE = 2
    SIBLING = 3
    ABBREVIATION = 4
    NONE = 5  # the glossary rejects the pair


class Origin(IntEnum):
    """What decided a relation. A later one overrules an earlier. The numbers are stored."""

    SCORER = 0
    DEFINITION = 1  # in the corpus, as in "write-ahead log (WAL)"
    GLOSSARY = 2


EQUIVALENT = (Kind.SYNONYM, Kind.ABBREVIATION)
CONTRASTING = (Kind.OPPOSITE, Kind.SIBLING, Kind.NONE)


@dataclass(frozen=True)
class Relations:
    """A cell for each pair that is more than related, both ways round, in CSR form.

    A relation holds for all forms of its two words, so a row belongs to a head. Its cells are in
    order of falling confidence.
    """

    indptr: Array
    words: Array  # the form of the row's head that was judged, or its dictionary form
    others: Array  # the form of the other word
    kinds: Array
    confidences: Array  # in per cent
    origins: Array
    joined: Array  # times that any of their forms stood as in "X or Y"
    negated: Array  # whether a prefix sets them against each other
    # The confidence, in per cent, that each of `grouped_neighbors` is at least related.
    # Models of format 2, which were not scored, lack it.
    listed: Array | None = None

    def cells(self, head: int) -> range:
        return range(self.indptr.item(head), self.indptr.item(head + 1))
