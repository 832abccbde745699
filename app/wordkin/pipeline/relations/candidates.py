"""The neighbours that are scored for each word: its nearest, less those that would crowd it."""

import numpy as np

from wordkin.arrays import Array, nonzero_rows, spans
from wordkin.formulas.grouping import NO_GROUP, first_of_each
from wordkin.pipeline.index.neighbors import NeighborTable
from wordkin.pipeline.relations.evidence import Words
from wordkin.pipeline.runtime.runner import Runner
from wordkin.store.parts import Neighbors
from wordkin.text.look_alikes import looks_like

POOL = 64  # a word's nearest, in all their forms
CANDIDATES = 32
_MOST_GENERAL = 12  # among the candidates for a word of the corpus
_CROWDED = POOL // 4  # with so many left out, a word's neighbours are searched for again
_SEARCHED = 50_000  # the commonest plain words
_ROWS, _COLUMNS = 2048, 1024


def find_candidates(runner: Runner, words: Words, nearest: Neighbors) -> Neighbors:
    """One form of each, closest first. A short row ends in id -1."""
    shape = (len(nearest.ids), min(CANDIDATES, nearest.ids.shape[1]))
    found = Neighbors(np.empty(shape, np.int32), np.empty(shape, np.float32))
    usable, is_identifier = nonzero_rows(words.unit), words.vocabulary.is_identifier
    plain = np.flatnonzero(usable & ~is_identifier & ~words.is_general)[:_SEARCHED]
    crowded = np.zeros(shape[0], bool)

    def choose(rows: Array, ids: Array, scores: Array) -> None:
        left_out = _crowding(words, rows, ids)
        is_own = words.heads[ids] == words.heads[rows, None]
        kept = first_of_each(np.where((ids < 0) | is_own | left_out, NO_GROUP, words.heads[ids]))
        general = kept & words.is_general[ids] & ~words.is_general[rows, None]
        surplus = general & (general.cumsum(axis=1) > _MOST_GENERAL)
        kept &= ~surplus
        places = np.argsort(~kept, kind="stable")[:, : shape[1]]
        found.ids[rows] = np.take_along_axis(np.where(kept, ids, -1), places, 1)
        found.scores[rows] = np.take_along_axis(scores, places, 1)
        crowded[rows] = (left_out | surplus).sum(axis=1) >= _CROWDED

    def choose_among_nearest(rows: slice) -> None:
        choose(np.arange(rows.start, rows.stop), nearest.ids[rows], nearest.scores[rows])

    runner.run(choose_among_nearest, list(spans(shape[0], _ROWS)), local=True)
    if len(again := np.flatnonzero(crowded & ~words.is_general)):
        more = _nearest_among(runner, words.unit, usable, again, plain)
        for span in spans(len(again), _ROWS):
            rows = again[span]
            ids = np.hstack([nearest.ids[rows], more.ids[rows]])
            scores = np.hstack([nearest.scores[rows], more.scores[rows]])
            order = np.argsort(-scores, kind="stable")
            choose(rows, np.take_along_axis(ids, order, 1), np.take_along_axis(scores, order, 1))
    return found


def _crowding(words: Words, rows: Array, ids: Array) -> Array:
    """Identifiers beside a plain word, and general words that only look like the word."""
    is_identifier = words.vocabulary.is_identifier
    crowding = is_identifier[ids] & ~is_identifier[rows, None]
    row, place = np.nonzero(words.is_general[ids])
    a, b = rows[row], ids[row, place]
    alike = np.fromiter(map(looks_like, words.spellings[a], words.spellings[b]), bool, len(a))
    crowding[row, place] |= alike & ~words.are_negated(a, b)
    return np.asarray(crowding & (ids >= 0))


def _nearest_among(
    runner: Runner, unit: Array, usable: Array, rows: Array, among: Array
) -> Neighbors:
    table = NeighborTable(unit, usable, POOL)

    def search(span: slice) -> None:
        own = unit[rows[span]]
        for columns in spans(len(among), _COLUMNS):
            table.offer(own @ unit[among[columns]].T, rows[span], among[columns])

    runner.run(search, list(spans(len(rows), _ROWS)), local=True)
    return table.best_first()
