"""Aligning a unit word by word with a window of a source, for many such pairs at once."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, spans
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.matching.calibration import BEST_SUBSTITUTE, calibration, has_digit
from wordkin.reuse.groups import group_max, group_sum
from wordkin.reuse.texts import LONGEST_UNIT, PHRASE, Texts

CLOSE = 0.7  # the share of its words that a close copy keeps; chance gives up to the rest
CHAIN_GAP = 3  # sentences from one link of a chain to the next
_GOOD_MATCH = 0.5  # of two words, from 0 to 1, for one to stand for the other
_WINDOW = 64  # words of the source
_BLOCK = 256  # pairs
_IN_CACHE = 4  # pairs whose vectors are gathered at a time


class Links(NamedTuple):
    """A row for each unit and a place in a source that it may come from."""

    units: Array
    sources: Array  # the text that the place lies in
    targets: Array  # for each word of the unit, the position that it was taken from, or -1
    matches: Array  # and how well it matches the word there, from 0 to 1
    restated: Array  # of a paraphrase, the start and stop of the source's units; or else -1
    cosines: Array  # of a paraphrase; or else 0

    @property
    def taken(self) -> Array:
        """How many words each row accounts for."""
        return np.asarray(self.matches.sum(axis=1, dtype=np.float32))

    def where(self, rows: Array | slice) -> "Links":
        return Links(*(column[rows] for column in self))


class Evidence(NamedTuple):
    """A row for each link. A chain's rows stand together, in the text's order."""

    links: Links
    chains: Array
    features: Array
    skips: Array  # sentences since the link before


def blank_links(units: Array, sources: Array) -> Links:
    targets = np.full((len(units), LONGEST_UNIT), -1, np.int32)
    matches, restated = np.zeros(targets.shape, np.float16), np.full((len(units), 2), -1)
    return Links(units, sources, targets, matches, restated, np.zeros(len(units)))


def joined(*parts: Links) -> Links:
    return Links(*map(np.concatenate, zip(*parts, strict=True)))


@dataclass(frozen=True)
class Aligner:
    model: LoadedModel
    texts: Texts

    def align(self, units: Array, source_units: Array) -> Links:
        """Each unit against the window around a source's unit."""
        texts = self.texts
        links = blank_links(units, texts.text_of_unit[source_units])
        by_length = np.argsort(texts.unit_lengths[units], kind="stable")
        for rows in (by_length[block] for block in spans(len(units), _BLOCK)):
            row, word, target, match = self._align_block(units[rows], source_units[rows])
            links.targets[rows[row], word], links.matches[rows[row], word] = target, match
        return links

    @cached_property
    def _vector_ids(self) -> Array:
        """By word: the model's id if the word may stand for another, or else -1."""
        digits = np.array([has_digit(word) for word in self.texts.spellings], bool)
        return np.where(digits, -1, self.texts.model_ids)

    def _align_block(self, units: Array, source_units: Array) -> tuple[Array, Array, Array, Array]:
        """Each word that is taken, as its row and its place there, with its target and match."""
        texts, bounds = self.texts, self.texts.unit_bounds
        own, is_own = _grid(bounds[units], bounds[units + 1], texts.unit_lengths[units].max())
        sources = texts.text_of_unit[source_units]
        least, most = texts.bounds[sources], texts.bounds[sources + 1]
        ends = np.minimum((bounds[source_units] + bounds[source_units + 1] + _WINDOW) // 2, most)
        theirs, is_theirs = _grid(np.maximum(ends - _WINDOW, least), most, _WINDOW)
        matches = self._matches(own, theirs) * (is_own[:, :, None] & is_theirs[:, None, :])

        # Of a word's matches, it takes the one in the longest run.
        is_match = np.pad(matches > 0, ((0, 0), (PHRASE, PHRASE), (PHRASE, PHRASE)))
        row, word, column = np.unravel_index(np.flatnonzero(matches > 0), matches.shape)
        match, target, run = matches[row, word, column], theirs[row, column], np.ones(len(row))
        for way in (-1, 1):
            goes_on = np.ones(len(row), bool)
            for step in range(PHRASE + way, PHRASE + way * (PHRASE + 1), way):
                goes_on &= is_match[row, word + step, column + step]
                run += goes_on
        # Only the sentences that a unit takes much from may give it a word that is in no run.
        is_word = texts.is_content[own[row, word]] & (match >= BEST_SUBSTITUTE)
        support = group_sum(row << 32 | texts.unit_of_position[target], is_word * match * run)
        support = support / group_max(row, support).clip(1)
        kept = np.flatnonzero((run > PHRASE) | (support > 1 - CLOSE) & (is_word | (run > 1)))
        kept = kept[np.argsort((match * (run + support))[kept], kind="stable")[::-1]]
        kept = kept[np.unique((row * LONGEST_UNIT + word)[kept], return_index=True)[1]]
        return row[kept], word[kept], target[kept], match[kept]

    def _matches(self, own: Array, theirs: Array) -> Array:
        """Pairs by words by window: 1 for the same word, less for another form or a synonym."""
        a, b = self.texts.words[own], self.texts.words[theirs]
        matches = np.zeros((*a.shape, _WINDOW), np.float32)
        if (vectors := self.model.stored.vectors) is not None:
            ids_a, ids_b = self._vector_ids[a], self._vector_ids[b]
            for pairs in spans(len(a), _IN_CACHE):
                windows = vectors.unit[ids_b[pairs]].transpose(0, 2, 1)
                np.matmul(vectors.unit[ids_a[pairs]], windows, out=matches[pairs])
            matches = calibration(self.model)(matches)
            matches *= (matches >= _GOOD_MATCH) & (ids_a >= 0)[:, :, None] & (ids_b >= 0)[:, None]
        lemmas = self.texts.lemmas
        matches[lemmas[own][:, :, None] == lemmas[theirs][:, None, :]] = BEST_SUBSTITUTE
        matches[a[:, :, None] == b[:, None, :]] = 1
        return matches


def _grid(starts: Array, stops: Array, width: int) -> tuple[Array, Array]:
    """Rows of consecutive positions, and which of them lie before the row's stop."""
    positions = starts[:, None] + np.arange(width)
    return np.minimum(positions, stops[:, None] - 1), positions < stops[:, None]
