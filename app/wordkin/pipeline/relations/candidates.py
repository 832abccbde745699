"""The neighbours that are scored for each word: its nearest, and its best substitutes."""

import numpy as np

from wordkin.arrays import Array, nonzero_rows, spans
from wordkin.formulas.grouping import NO_GROUP, first_of_each
from wordkin.pipeline.index.neighbors import NeighborTable
from wordkin.pipeline.relations.evidence import NO_PART, Words, cosines
from wordkin.pipeline.relations.substitutes import NO_ROW, Substitutes
from wordkin.pipeline.runtime.jit import kernel
from wordkin.pipeline.runtime.runner import Runner
from wordkin.store.parts import Neighbors
from wordkin.text.look_alikes import look_alike

POOL = 64  # a word's nearest, in all their forms
CANDIDATES = 24
_SUBSTITUTES = 32
_SUBSTITUTION = 2.5  # the weight of that cosine, which spreads less, beside the dense one
_MOST_GENERAL = 10  # among the candidates for a word of the corpus
_MOST_COMPOUNDS = 4  # of the word itself; or new row, old row and first row would leave out tuple
_RARER, _TERM = 0.04, 0.07  # in cosine: for each e-fold, and for a term beside a single word
_SEARCHED = 50_000  # the commonest plain words
_ROWS, _COLUMNS = 512, 1024


def find_candidates(
    runner: Runner, words: Words, nearest: Neighbors, substitutes: Substitutes
) -> Neighbors:
    """One form of each, likeliest first, with its dense cosine. A short row ends in id -1."""
    shape = (len(nearest.ids), min(CANDIDATES, nearest.ids.shape[1]))
    found = Neighbors(np.empty(shape, np.int32), np.empty(shape, np.float32))
    usable, is_identifier = nonzero_rows(words.unit), words.vocabulary.is_identifier
    has_substitutes = usable & (substitutes.row_of != NO_ROW)
    crowded = np.zeros(shape[0], bool)

    def choose(rows: Array, ids: Array, scores: Array) -> None:
        merits = scores
        if has_substitutes[rows].any():
            ids, scores, merits = _with_substitutes(words, substitutes, rows, ids, scores)
        order = np.argsort(_handicaps(words, rows, ids) - merits, kind="stable")
        ids, scores = np.take_along_axis(ids, order, 1), np.take_along_axis(scores, order, 1)
        left_out = (ids < 0) | ~usable[ids] | ~usable[rows, None] | _crowding(words, rows, ids)
        is_own = words.heads[ids] == words.heads[rows, None]
        kept = first_of_each(np.where(is_own | left_out, NO_GROUP, words.heads[ids]))
        compounds = kept & _has_as_part(words, ids, rows)
        kept &= ~(compounds & (compounds.cumsum(axis=1) > _MOST_COMPOUNDS))
        general = kept & words.is_general[ids] & ~words.is_general[rows, None]
        kept &= ~(general & (general.cumsum(axis=1) > _MOST_GENERAL))
        places = np.argsort(~kept, kind="stable")[:, : shape[1]]
        found.ids[rows] = np.take_along_axis(np.where(kept, ids, -1), places, 1)
        found.scores[rows] = np.take_along_axis(scores, places, 1)
        crowded[rows] = kept.sum(axis=1) < shape[1] * 2 // 3
        _match_number(words, rows, found)

    def choose_among_nearest(rows: slice) -> None:
        choose(np.arange(rows.start, rows.stop), nearest.ids[rows], nearest.scores[rows])

    runner.run(choose_among_nearest, list(spans(shape[0], _ROWS)), local=True)
    if len(again := np.flatnonzero(crowded & usable & ~words.is_general)):
        plain = np.flatnonzero(usable & ~is_identifier & ~words.is_general & ~words.is_term)[
            :_SEARCHED
        ]
        more = _nearest_among(runner, words.unit, usable, again, plain)
        for span in spans(len(again), _ROWS):
            rows = again[span]
            ids = np.hstack([nearest.ids[rows], more.ids[rows]])
            choose(rows, ids, np.hstack([nearest.scores[rows], more.scores[rows]]))
    return found


def _handicaps(words: Words, rows: Array, ids: Array) -> Array:
    """Rare words' vectors are noisy, and there are many, so some come near any word by luck."""
    rarity = (words.log_frequencies[rows, None] - words.log_frequencies[ids]).clip(0)
    return np.asarray(_RARER * rarity + _TERM * (words.is_term[ids] & ~words.is_term[rows, None]))


def _with_substitutes(
    words: Words, substitutes: Substitutes, rows: Array, ids: Array, scores: Array
) -> tuple[Array, Array, Array]:
    """More ids for each row; the dense cosines of all; and the sums of both their cosines."""
    table, n = substitutes.with_all(rows), min(_SUBSTITUTES, len(substitutes.heads))
    best, cosines_of_best = np.full((len(rows), n), -1), np.zeros((len(rows), n), np.float32)
    _keep_best(table, best, cosines_of_best)
    more = np.where(best >= 0, substitutes.heads[best], -1)
    theirs = cosines(words.unit, rows.repeat(n), more.ravel()).reshape(more.shape)
    ids, scores = np.hstack([ids, more]), np.hstack([scores, theirs.clip(-1, 1)])
    own = np.take_along_axis(table, substitutes.row_of[ids], 1)
    return ids, scores, scores + _SUBSTITUTION * own


@kernel
def _keep_best(table: Array, places: Array, values: Array) -> None:
    """Each row's highest values above 0, in order. numpy's partition takes ten times as long."""
    for row in range(len(table)):
        line, at, best = table[row], places[row], values[row]
        for column in range(len(line)):
            if line[column] > best[-1]:
                slot = len(best) - 1
                while slot and line[column] > best[slot - 1]:
                    at[slot], best[slot] = at[slot - 1], best[slot - 1]
                    slot -= 1
                at[slot], best[slot] = column, line[column]


def _has_as_part(words: Words, ids: Array, rows: Array) -> Array:
    parts = words.parts[ids]
    is_same = (parts != NO_PART) & (words.heads[parts] == words.heads[rows, None, None])
    return np.asarray(is_same.any(axis=2))


def _match_number(words: Words, rows: Array, found: Neighbors) -> None:
    """In place. Beside a singular, a plural gives way to its own: king has princess."""
    ids = found.ids[rows]
    is_singular = words.singulars[rows] == rows
    row, place = np.nonzero((ids >= 0) & (words.singulars[ids] != ids) & is_singular[:, None])
    a, b = rows[row], words.singulars[ids[row, place]]
    found.ids[a, place], found.scores[a, place] = b, cosines(words.unit, a, b).clip(-1, 1)


def _crowding(words: Words, rows: Array, ids: Array) -> Array:
    """Identifiers and numbers beside a plain word, and general words that only look like it."""
    crowding = words.is_code[ids] & ~words.is_code[rows, None]
    row, place = np.nonzero(words.is_general[ids])
    a, b = rows[row], ids[row, place]
    alike = look_alike(words.edges[a], words.edges[b])
    crowding[row[alike], place[alike]] = ~words.are_negated(a[alike], b[alike])
    return np.asarray(crowding)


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
