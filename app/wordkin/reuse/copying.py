"""The evidence of copying: sentences whose wording follows a source's.

It is their shared words and trigrams (after Lyon, Malcolm and Dickerson, 2001). What a text keeps
using is its topic's vocabulary, which independent writers share, so each counts for less the more
often either text has it nearby.
"""

from functools import cached_property

import numpy as np

from wordkin.arrays import Array
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.reuse.alignment import CHAIN_GAP, CLOSE, Aligner, Evidence, Links, joined
from wordkin.reuse.groups import firsts
from wordkin.reuse.seeds import find_seeds, index_units
from wordkin.reuse.texts import FEWEST_WORDS, LONG_COPY, Texts
from wordkin.text.fingerprints import digest

_TOPIC_REACH = 300  # words on either side


class Copying:
    def __init__(self, model: LoadedModel, texts: Texts) -> None:
        self._texts, self._index, self._aligner = texts, index_units(texts), Aligner(model, texts)

    def links(self, asking: Array, sources: range, authors: Array) -> Links:
        """The `asking` units aligned with their seeds, and then their neighbours likewise.

        A sentence that is rewritten past finding may come from just before or after the last.
        """
        texts = self._texts
        seeded = self._aligner.align(*find_seeds(texts, self._index, asking, sources, authors))
        good = seeded.where(seeded.taken > (1 - CLOSE) * texts.unit_lengths[seeded.units])
        steps = np.array([[-1], [1]])
        units, text_of = good.units + steps, np.append(texts.text_of_unit, -1)
        theirs = texts.unit_of_position[good.targets.max(axis=1)]
        theirs = np.where(text_of[theirs + steps] == good.sources, theirs + steps, theirs)
        wanted = np.isin(units, asking) & (text_of[units] == text_of[good.units])
        wanted &= ~np.isin(good.sources << 32 | units, good.sources << 32 | good.units)
        pairs = np.unique((units << 32 | theirs)[wanted])
        return joined(seeded, self._aligner.align(pairs >> 32, pairs & 0xFFFFFFFF))

    def evidence(self, links: Links) -> Evidence:
        """Of each unit's closest link to each source.

        The features are the content words and the trigrams that it shares, and its length.
        """
        texts = self._texts
        # A quotation is in a chain apart: it is no reason to doubt the sentences around it.
        is_cited = texts.marks[texts.unit_bounds[links.units]] > 0
        spaced = links.units + texts.text_of_unit[links.units] * CHAIN_GAP
        places = (2 * links.sources + is_cited) << 32 | spaced
        rows = np.lexsort((-links.taken, places))
        rows = rows[firsts(places[rows])]
        links, steps = links.where(rows), np.diff(places[rows], prepend=0)
        shared = links.matches > 0
        pairs = shared[:, :-1] & shared[:, 1:] & (np.diff(links.targets) == 1)
        trigram_ends = np.pad(pairs[:, :-1] & pairs[:, 1:], ((0, 0), (2, 0)))
        features = [
            self._total(links, shared, self._word_weights),
            self._total(links, trigram_ends, self._trigram_weights),
            texts.unit_lengths[links.units],
        ]
        return Evidence(links, np.cumsum(steps > CHAIN_GAP), np.column_stack(features), steps - 1)

    def close_copies(self, evidence: Evidence, doubt: float) -> Array:
        """Which links need no chain: a long close sentence, a close whole text, a long exact run.

        `doubt` is how many more words the sentence needs.
        """
        texts, links = self._texts, evidence.links
        taken = np.sort(np.where(links.matches == 1, links.targets, -1))
        same = (np.diff(taken, prepend=-1) > 0).sum(axis=1)
        is_close = same >= np.maximum(CLOSE * texts.unit_lengths[links.units], LONG_COPY + doubt)
        is_close &= evidence.features[:, 1] >= LONG_COPY / 2  # so that a formula is no copy
        text_lengths = np.diff(texts.bounds)[texts.text_of_unit[links.units]]
        is_close |= same >= np.maximum(CLOSE * text_lengths, FEWEST_WORDS)
        # The run may span sentences. A link must have the first or last half of it.
        half = LONG_COPY // 2
        is_same = np.lib.stride_tricks.sliding_window_view(links.matches == 1, half, axis=1)
        rows, words = np.nonzero(is_same.all(axis=2))
        own, theirs = texts.unit_bounds[links.units[rows]] + words, links.targets[rows, words]
        for back in (0, half):
            a, b = self._long_runs[own - back], self._long_runs[theirs - back]
            is_close[rows[(a == b) & (a != 0)]] = True
        return np.asarray(is_close)

    def _total(self, links: Links, is_shared: Array, weights: Array) -> Array:
        rows, words = np.nonzero(is_shared)
        own = weights[self._texts.unit_bounds[links.units[rows]] + words]
        weight = np.minimum(own, weights[links.targets[rows, words]])
        return np.bincount(rows, weight * links.matches[rows, words], len(is_shared))

    @cached_property
    def _long_runs(self) -> Array:
        """By position, a hash of the long run that starts there; 0 if it proves nothing."""
        weights = np.where(self._texts.is_ignored, -LONG_COPY, self._trigram_weights)
        totals = np.convolve(np.pad(weights, (0, LONG_COPY)), np.ones(LONG_COPY - 2), "valid")
        return np.asarray(self._texts.runs(LONG_COPY) * (totals[2:-1] >= LONG_COPY / 2))

    @cached_property
    def _word_weights(self) -> Array:
        return np.asarray(self._texts.is_content / _uses_nearby(self._texts, self._texts.lemmas))

    @cached_property
    def _trigram_weights(self) -> Array:
        """By position, for the trigram that ends there.

        Three single letters or digits weigh nothing: a formula is the same whoever writes it.
        """
        texts, lemmas = self._texts, self._texts.lemmas
        uses = _uses_nearby(texts, digest(np.roll(lemmas, 2), np.roll(lemmas, 1), lemmas) >> 33)
        symbols = np.array([len(word) == 1 and word.isascii() for word in texts.spellings], bool)
        is_symbol = symbols[texts.words]
        return np.asarray(~(is_symbol & np.roll(is_symbol, 1) & np.roll(is_symbol, 2)) / uses)


def _uses_nearby(texts: Texts, keys: Array) -> Array:
    """How often each position's key stands near it in its text, outside repeated sentences."""
    # One line for all, on which only the uses of one key in one text can lie within reach.
    spacing = (texts.text_of_unit[texts.unit_of_position] + 1) * _TOPIC_REACH
    places = keys.astype(np.int64) << 32 | np.arange(len(keys)) + spacing
    order = np.argsort(places)
    places = places[order]
    counted = places[~texts.repeats[texts.unit_of_position[order]]]
    uses = np.empty(len(keys), np.float32)
    uses[order] = np.searchsorted(counted, places + _TOPIC_REACH) - np.searchsorted(
        counted, places - _TOPIC_REACH, "right"
    )
    return uses.clip(1)
