"""How much of a query each passage has, how often, how close together and how early."""

import numpy as np

from wordkin.arrays import Array
from wordkin.formulas.retrieval import saturation
from wordkin.query.ranking.matches import Matches, Tokens
from wordkin.text.analysis import Field

_WINDOW = 60  # characters: about ten words
_MOST_IN_WINDOW = 12  # matches that are looked at
_HALF_LEAD = 250  # a match this many characters into a passage counts half towards its lead
_OPENING, _OPENING_COUNTS = 110, 3  # characters that count as a heading does, and so many times
_PHRASE_GAP = 5  # characters, which let " of " or " the " pass
_INEXACT = 0.8  # times its match, for anything but the word as it was typed
_USUAL_LENGTH = 170  # tokens; fixed, so that no passage's length affects another's score


def word_figures(weights: Array, found: Matches, tokens: Tokens) -> dict[str, Array]:
    """Each from 0 to 1, shape (passages,). `weights` are the terms', and add up to 1."""
    found = found._replace(match=np.where(found.match < 1, found.match * _INEXACT, 1))
    cells = found.passage * len(weights) + found.term
    order = np.argsort(cells, kind="stable")
    firsts = np.flatnonzero(np.diff(cells[order], prepend=-1))
    passage, term = found.passage[order[firsts]], found.term[order[firsts]]

    def total(of_cells: Array) -> Array:
        return np.bincount(passage, weights[term] * of_cells, len(tokens.lengths))

    def best(of_matches: Array) -> Array:
        return total(np.maximum.reduceat(of_matches[order], firsts))

    in_text = found.field == Field.TEXT
    place = found.start * in_text
    uses = found.match * np.where(place < _OPENING, _OPENING_COUNTS, 1)
    counts = np.add.reduceat(uses[order], firsts)
    before = np.full(len(order), -1)  # the same term's last match in the passage
    before[order[1:]] = order[:-1]
    before[order[firsts]] = -1
    return {
        "frequency": total(saturation(counts, tokens.lengths[passage] / _USUAL_LENGTH)),
        "proximity": _proximity(weights, found, before, len(tokens.lengths)),
        "phrase": _phrase(weights, found, len(tokens.lengths)),
        "lead": best(found.match / (1 + place / _HALF_LEAD)),
        "heading": best(found.match * ~in_text),
    }


def _proximity(weights: Array, found: Matches, before: Array, passages: int) -> Array:
    """The coverage of the best window, in which a term counts by its first match."""
    places = (found.passage * len(Field) + found.field) * 2**17 + found.start
    opening = np.arange(len(places))[:, None]
    others = opening + np.arange(_MOST_IN_WINDOW)
    inside = others < places.searchsorted(places + _WINDOW)[:, None]
    counts = inside & (before.take(others, mode="clip") < opening)
    worth = (weights[found.term] * found.match).take(others, mode="clip")
    best = np.zeros(passages)
    np.maximum.at(best, found.passage, (worth * counts).sum(axis=1))
    return best


def _phrase(weights: Array, found: Matches, passages: int) -> Array:
    """The share of the query's pairs of neighbouring terms that stand together, in that order."""
    if len(weights) < 2:
        return np.bincount(found.passage, minlength=passages).clip(max=1).astype(np.float64)
    held, pairs = np.zeros((passages, len(weights) - 1)), np.minimum(weights[:-1], weights[1:])
    for step in (1, 2):  # a compound's own match may lie between those of its parts
        first, second = found.where(np.s_[:-step]), found.where(np.s_[step:])
        gap = second.start - first.end
        is_pair = (second.term == first.term + 1) & (gap >= 0) & (gap <= _PHRASE_GAP)
        is_pair &= (second.passage == first.passage) & (second.field == first.field)
        held[first.passage[is_pair], first.term[is_pair]] = 1
    return np.asarray((held * pairs).sum(axis=1) / pairs.sum())
