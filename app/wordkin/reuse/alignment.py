"""Aligning a unit word by word with a window of a source, for many such pairs at once.

The writer is modelled as moving through the source: copying the next word, jumping to another,
or adding one. A word taken earns its surprise, and jumps and additions cost. The best path's sum
is the sentence's evidence, in nats: roughly a log-likelihood ratio against independent writing.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, spans
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.matching.calibration import BEST_SUBSTITUTE, calibration, has_digit
from wordkin.reuse import tuning
from wordkin.reuse.collection import Collection
from wordkin.reuse.paths import NEVER, best_paths
from wordkin.reuse.surprise import word_surprise
from wordkin.reuse.tuning import LONGEST_UNIT, WINDOW

_BLOCK = 128  # pairs
_IN_CACHE = 4  # pairs whose vectors are gathered at a time


class Alignments(NamedTuple):
    """A row for each pair of a unit and a window."""

    units: Array
    sources: Array  # the text that the window lies in
    evidence: Array
    starts: Array  # the positions of the part of the unit that is reused
    stops: Array
    targets: Array  # for each word of the unit, the position that it was taken from, or -1
    matches: Array  # and how well it matches the word there, from 0 to 1

    @property
    def taken(self) -> Array:
        """How many words each row accounts for. Unlike evidence, it compares across sources."""
        return np.asarray(self.matches.sum(axis=1, dtype=np.float32))

    @property
    def follows_on(self) -> Array:
        """For each word but the first: whether it and the one before are neighbours in both."""
        return np.asarray((self.targets[:, :-1] >= 0) & (np.diff(self.targets) == 1))

    def where(self, rows: Array) -> "Alignments":
        return Alignments(*(column[rows] for column in self))


def joined(*parts: Alignments) -> Alignments:
    return Alignments(*map(np.concatenate, zip(*parts, strict=True)))


@dataclass(frozen=True)
class Aligner:
    model: LoadedModel
    collection: Collection

    def align(self, units: Array, source_units: Array, least_evidence: float) -> Alignments:
        """Each unit against the window around a source's unit; weaker pairs are left out."""
        order = np.argsort(self.collection.unit_lengths[units], kind="stable")
        none = np.empty(0, np.int64)
        table = np.empty((0, LONGEST_UNIT), np.int32)
        parts = [Alignments(none, none, none, none, none, table, table.astype(np.float16))]
        for block in spans(len(order), _BLOCK):
            found = self._align_block(units[order[block]], source_units[order[block]])
            parts.append(found.where(found.evidence >= least_evidence))
        return joined(*parts)

    @cached_property
    def _surprise(self) -> Array:
        return word_surprise(self.collection)

    @cached_property
    def _vector_ids(self) -> Array:
        """By word: the model's id if the word may stand for another, or else -1."""
        digits = np.array([has_digit(word) for word in self.collection.spellings], bool)
        return np.where(digits, -1, self.collection.model_ids)

    def _align_block(self, units: Array, source_units: Array) -> Alignments:
        collection = self.collection
        firsts, stops = collection.unit_bounds[units], collection.unit_bounds[units + 1]
        own, own_valid = _grid(firsts, stops, int((stops - firsts).max()))
        sources = collection.text_of_unit[source_units]
        begins, ends = _windows(collection, source_units)
        theirs, their_valid = _grid(begins, ends, WINDOW)

        matches = self._matches(own, theirs)
        matches *= own_valid[:, :, None] & their_valid[:, None, :]
        columns, gains = best_paths(*self._gains(own, theirs, matches))
        gains[~own_valid] = 0
        evidence, start, stop = _best_parts(gains, collection.opens, firsts, stops)

        taken = (columns >= 0) & (own >= start[:, None]) & (own < stop[:, None]) & own_valid
        targets = np.full((len(units), LONGEST_UNIT), -1, np.int32)
        chosen = np.zeros(targets.shape, np.float16)
        rows, words = np.nonzero(taken)
        targets[rows, words] = begins[rows] + columns[taken]
        chosen[rows, words] = matches[rows, words, columns[taken]]
        return Alignments(units, sources, evidence, start, stop, targets, chosen)

    def _matches(self, own: Array, theirs: Array) -> Array:
        """Pairs by words by window: 1 for the same word, less for another form or a synonym."""
        a, b = self.collection.words[own], self.collection.words[theirs]
        matches = np.zeros((*a.shape, WINDOW), np.float32)
        if (vectors := self.model.stored.vectors) is not None:
            ids_a, ids_b = self._vector_ids[a], self._vector_ids[b]
            for pairs in spans(len(a), _IN_CACHE):
                windows = vectors.unit[ids_b[pairs]].transpose(0, 2, 1)
                np.matmul(vectors.unit[ids_a[pairs]], windows, out=matches[pairs])
            matches = calibration(self.model)(matches)
            matches *= (
                (matches >= tuning.LEAST_MATCH) & (ids_a >= 0)[:, :, None] & (ids_b >= 0)[:, None]
            )
        lemmas = self.collection.lemmas
        matches[lemmas[own][:, :, None] == lemmas[theirs][:, None, :]] = BEST_SUBSTITUTE
        matches[a[:, :, None] == b[:, None, :]] = 1
        return matches

    def _gains(self, own: Array, theirs: Array, matches: Array) -> tuple[Array, Array]:
        """As words by window by pairs: what a match earns, and whether it carries on a run."""
        pairs, words, columns = np.unravel_index(np.flatnonzero(matches > 0), matches.shape)
        match, a, b = matches[pairs, words, columns], own[pairs, words], theirs[pairs, columns]
        in_run = (words > 0) & (columns > 0) & (matches[pairs, words - 1, columns - 1] > 0)
        nats = np.minimum(self._surprise[a], self._surprise[b])
        gains = np.full((own.shape[1], WINDOW, len(own)), NEVER)
        earned = nats * match - (match < 1) * np.where(in_run, tuning.SWAP_IN_A_RUN, tuning.SWAP)
        # In a run, even a poor substitute is a better account of a word than an addition.
        gains[words, columns, pairs] = np.where(in_run, earned.clip(-tuning.ADDITION * 0.9), earned)
        runs = np.zeros(gains.shape, bool)
        runs[words, columns, pairs] = in_run
        return gains, runs


def _windows(collection: Collection, units: Array) -> tuple[Array, Array]:
    """Where the window around each unit starts, and where its text stops."""
    texts = collection.text_of_unit[units]
    text_starts, text_stops = collection.text_bounds[texts], collection.text_bounds[texts + 1]
    middles = (collection.unit_bounds[units] + collection.unit_bounds[units + 1]) // 2
    starts = np.minimum(middles + WINDOW // 2, text_stops) - WINDOW
    return np.maximum(starts, text_starts), text_stops


def _grid(starts: Array, stops: Array, width: int) -> tuple[Array, Array]:
    """Rows of consecutive positions, and which of them lie before the row's stop."""
    positions = starts[:, None] + np.arange(width)
    return np.minimum(positions, stops[:, None] - 1), positions < stops[:, None]


def _best_parts(gains: Array, opens: Array, firsts: Array, stops: Array) -> tuple[Array, ...]:
    """The evidence, start and stop of the best run of words in each unit."""
    edges, valid = _grid(firsts, stops + 1, gains.shape[1] + 1)
    cuts = np.where(valid, np.where(opens[edges], 0, tuning.CUT), np.inf)
    sums = np.pad(gains.cumsum(axis=1), ((0, 0), (1, 0)))
    totals = sums - cuts - np.minimum.accumulate(sums + cuts, axis=1)
    stop = totals.argmax(axis=1)
    start = np.where(np.arange(sums.shape[1]) <= stop[:, None], sums + cuts, np.inf).argmin(axis=1)
    return totals.max(axis=1), firsts + start, firsts + stop
