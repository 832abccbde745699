"""The evidence of paraphrase: a run of sentences that answer to a run of the source's, in order.

Sentences are aligned as in a translation (Gale and Church, 1993), by an encoder's cosines. Writers
on one topic say like things too, so each path is then tested word by word: in a paraphrase, the
words that differ still stand for each other.

No raw cosine is used, as each encoder has its own scale. Sentences are measured from the level of
their own neighbours, and words from the mean of their sentence.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, spans, unit
from wordkin.reuse.alignment import Evidence, blank_links
from wordkin.reuse.groups import grouped
from wordkin.reuse.meanings import Meanings
from wordkin.reuse.texts import Texts

_SEEDS = 8  # places in the sources, for each sentence
_FULL_SENTENCE = 25  # words; a shorter one counts for less
_MOST_COSINE = 0.65  # above this, a copy says no more than a paraphrase
_UNEVEN, _SKIP, _LEAST_PATH = 0.4, 0.2, 0.6  # in cosines: two costs, and what a path must earn
_DRIFT = 0.01  # in cosines, for each word by which two words' places in the run differ
_SHAPES = np.array([(1, 1), (1, 2), (2, 1)])  # sentences of the text, and of the source
_STEPS_TOGETHER = 12  # of a path, whose words are matched at once
_BLOCK = 256


class _Steps(NamedTuple):
    """Rows of one or two units of a text, against one or two of a source. Stops are exclusive."""

    starts: Array
    stops: Array
    source_starts: Array
    source_stops: Array
    cosines: Array
    gains: Array

    def where(self, rows: Array | slice) -> "_Steps":
        return _Steps(*(column[rows] for column in self))


@dataclass(frozen=True)
class Paraphrases:
    texts: Texts
    meanings: Meanings

    def evidence(self, asking: Array, offered: Array, authors: Array) -> Evidence:
        """Of the `asking` units against those `offered` by other authors.

        The features are a step's gain, its words that stand for others, and its differing words.
        """
        steps = self._steps(*self._seeds(asking, offered, authors), asking, offered)
        paths = list(self._paths(steps))
        chains = np.repeat(np.arange(len(paths)), list(map(len, paths)))
        words = [
            self._swaps(steps.where(path[part]))
            for path in paths
            for part in np.array_split(np.arange(len(path)), -(-len(path) // _STEPS_TOGETHER))
        ]
        steps = steps.where(np.concatenate([*paths, np.empty(0, int)]))
        features = np.column_stack([steps.gains, np.vstack([*words, np.empty((0, 2))])])
        skips = steps.starts - np.roll(steps.stops, 1)
        skips += steps.source_starts - np.roll(steps.source_stops, 1)
        # Two sentences that answer to one have a row each, and share its evidence.
        counts = steps.stops - steps.starts
        rows = np.repeat(np.arange(len(counts)), counts)
        is_second = np.diff(rows, prepend=-1) == 0
        steps = steps.where(rows)
        links = blank_links(steps.starts + is_second, self.texts.text_of_unit[steps.source_starts])
        links.restated[:] = np.column_stack([steps.source_starts, steps.source_stops])
        links.cosines[:] = steps.cosines
        features = (features / counts[:, None])[rows]
        return Evidence(links, chains[rows], features, skips[rows] * ~is_second)

    def _seeds(self, asking: Array, offered: Array, authors: Array) -> tuple[Array, Array]:
        """Pairs of units around the source windows that are closest to each window of a text."""
        windows, author_of = self.meanings.windows, authors[self.texts.text_of_unit]
        theirs, cells = windows[offered], [np.empty(0, np.int64)]
        around = (np.arange(-1, 2)[:, None] << 32) + np.arange(-1, 2)
        count = min(_SEEDS, len(offered))
        for block in spans(len(asking) if count else 0, _BLOCK):
            own = asking[block, None]
            cosines = windows[asking[block]] @ theirs.T
            cosines[author_of[own] == author_of[offered]] = -1
            best = np.argpartition(cosines, -count)[:, -count:]
            is_close = np.take_along_axis(cosines, best, 1) > self.meanings.topic_level[own]
            cells.append(np.unique((own << 32 | offered[best])[is_close, None, None] + around))
        found = np.unique(np.concatenate(cells))
        own, source = found >> 32, found & 0xFFFFFFFF
        inside = np.isin(own, asking) & np.isin(source, offered)
        own, source = own[inside], source[inside]
        apart = author_of[own] != author_of[source]
        return own[apart], source[apart]

    def _steps(self, own: Array, theirs: Array, asking: Array, offered: Array) -> _Steps:
        """Each shape from each pair of units, if it is better than skipping them."""
        texts, level = self.texts, self.meanings.topic_level
        counts, source_counts = np.tile(_SHAPES, (len(own), 1)).T
        own, theirs = own.repeat(len(_SHAPES)), theirs.repeat(len(_SHAPES))
        fits = (counts == 1) | np.isin(own + 1, asking) & self.meanings.goes_on[own]
        fits &= (source_counts == 1) | np.isin(theirs + 1, offered) & self.meanings.goes_on[theirs]
        own, theirs, counts, source_counts = np.stack([own, theirs, counts, source_counts])[:, fits]
        cosines = np.empty(len(own), np.float32)
        for at in spans(len(own), _BLOCK):
            a, b = self._blocks[counts[at] - 1, own[at]], theirs[at]
            cosines[at] = np.einsum("ij,ij->i", a, self._blocks[source_counts[at] - 1, b])
        stops, source_stops = own + counts, theirs + source_counts
        topic = (level[own] + level[stops - 1] + level[theirs] + level[source_stops - 1]) / 4
        bounds = texts.unit_bounds
        lengths = [bounds[stops] - bounds[own], bounds[source_stops] - bounds[theirs]]
        shorter, longer = np.sort(lengths, axis=0)
        gains = ((cosines - topic) / (1 - topic)).clip(max=_MOST_COSINE)
        gains = (gains - _UNEVEN * (1 - shorter / longer)) * (shorter / _FULL_SENTENCE).clip(max=1)
        return _Steps(own, stops, theirs, source_stops, cosines, gains).where(gains > -2 * _SKIP)

    @cached_property
    def _blocks(self) -> Array:
        """Shape (2, units, dim): each unit's vector, and that of it and the next together."""
        vectors = self.meanings.vectors
        weighed = vectors * np.sqrt(self.texts.unit_lengths, dtype=np.float32)[:, None]
        return np.stack([vectors, unit(weighed + np.roll(weighed, -1, axis=0))])

    def _paths(self, steps: _Steps) -> Iterator[Array]:
        """The rows of each good local alignment (Smith and Waterman, 1981). None share a unit."""
        text_of = self.texts.text_of_unit
        for rows in grouped(text_of[steps.starts] << 32 | text_of[steps.source_starts]):
            if steps.gains[rows].clip(0).sum() < _LEAST_PATH:
                continue
            own = list(zip(*(column.tolist() for column in steps.where(rows)), strict=True))
            best = dict[tuple[int, int], tuple[float, int]]()  # by where the path stops
            before = list[int]()
            for row, (start, stop, source_start, source_stop, _, gain) in enumerate(own):
                total, last = 0.0, -1
                for a, b in ((0, 0), (0, 1), (1, 0), (1, 1), (0, 2), (2, 0)):
                    earlier = best.get((start - a, source_start - b))
                    if earlier and earlier[0] - _SKIP * (a + b) > total:
                        total, last = earlier[0] - _SKIP * (a + b), earlier[1]
                before.append(last)
                best[stop, source_stop] = max(
                    best.get((stop, source_stop), (0.0, -1)), (total + gain, row)
                )
            taken = set[int]()
            for _, row in sorted(best.values(), reverse=True):
                path = []
                while row >= 0 and taken.isdisjoint(range(*own[row][:2])):
                    path.append(row)
                    row = before[row]
                if sum(own[row][-1] for row in path) >= _LEAST_PATH:
                    taken.update(range(own[path[-1]][0], own[path[0]][1]))
                    yield rows[path[::-1]]

    def _swaps(self, path: _Steps) -> Array:
        """Shape (steps, 2), of the content words that only one side of the path has.

        First the cosines of those that are each other's best match, and then how many there are.
        """
        own, step_of_own, a = self.meanings.words(path.starts, path.stops)
        theirs, step_of_theirs, b = self.meanings.words(path.source_starts, path.source_stops)
        count = len(path.starts)
        if not (len(own) and len(theirs)):
            return np.zeros((count, 2))
        places = [np.linspace(0, (len(a) + len(b)) / 2, len(side)) for side in (a, b)]
        cosines = a @ b.T - _DRIFT * np.abs(np.subtract.outer(*places))
        lemmas, source_lemmas = self.texts.lemmas[own], self.texts.lemmas[theirs]
        differs, source_differs = ~np.isin(lemmas, source_lemmas), ~np.isin(source_lemmas, lemmas)
        best = cosines.argmax(axis=1)
        swapped = differs & source_differs[best] & (cosines.argmax(axis=0)[best] == range(len(a)))
        swaps = np.bincount(step_of_own, swapped * cosines.max(axis=1), count)
        differing = np.bincount(step_of_own, differs, count)
        differing += np.bincount(step_of_theirs, source_differs, count)
        return np.column_stack([swaps, differing])
