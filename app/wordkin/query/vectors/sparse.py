"""The sparse space: a row of named contexts for each word."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from wordkin.arrays import Array, Rows
from wordkin.errors import Unanswerable
from wordkin.formulas.metrics import Measure
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.core.scopes import counts_in, own_scope, recipe_of, refuse_if_slim
from wordkin.query.vectors.geometry import Geometry, Point, Scan
from wordkin.store.parts import Counts
from wordkin.store.window_ppmi import SparseRows

CACHED_CELLS = 1 << 16


def weighted_part(model: LoadedModel) -> SparseRows:
    recipe_of(model)
    if model.stored.weighted is None:
        refuse_if_slim(model, "sparse space")
        raise Unanswerable(f"{model.label} has no sparse space. Build it again.")
    return model.stored.weighted


def as_matrix(weighted: SparseRows) -> Any:
    """A scipy matrix over the mapped arrays."""
    from scipy.sparse import csr_array  # here, as it would add a fifth to a server's start

    shape = (len(weighted.lengths), len(weighted.contexts))
    return csr_array((weighted.data, weighted.indices, weighted.indptr), shape, copy=False)


class Sparse(Geometry):
    """Rows are weighted, but for KL and Jensen-Shannon, which take raw counts."""

    name = "sparse"

    def __init__(self, model: LoadedModel, measure: Measure) -> None:
        super().__init__(model, measure)
        self.weighted, recipe = weighted_part(model), recipe_of(model)
        self.part: SparseRows | Counts = self.weighted
        self.lengths = self.weighted.lengths
        window = f"raw counts in a window of {recipe.pmi_window}"
        if measure.takes_counts:
            scope = own_scope(model)
            self.part = counts_in(model, scope)
            self.lengths = self.part.row_sums
            source = window if scope == "window" else f"raw {scope} counts"
            self.note = f"{measure.metric} compares {source}, each row divided by its sum."
        elif len(recipe.views) > 1:
            self.note = f"This model joins several views. Its sparse space is the PPMI of {window}."

    def locate(self, word: str, infer: bool = False) -> Point:
        if infer and self.model.find(word) is None:
            raise Unanswerable(
                f"{word!r} is not in the vocabulary, and only a dense vector can be inferred. "
                "Use space=dense, on a model built with a number for --dim."
            )
        found = self.model.id_of(word)
        columns, values = self.part.row(found)
        entry = self.model.entries[found]
        return Point(entry, found, not values.any(), lambda: values.astype(np.float64), columns)

    def between(self, a: Point, b: Point) -> float:
        return float(self.scores(a, np.array([b.id]))[0])

    def scores(self, point: Point, ids: Array) -> Array:
        spread, scores = self.spread(point), np.empty(len(ids))
        own_columns = np.asarray(point.columns, np.intp)
        for place, word in enumerate(ids.tolist()):
            # Both rows over the other word's contexts, and then over the rest of the point's.
            columns, values = self.part.row(word)
            columns = columns.astype(np.intp, copy=False)  # or each use would convert them
            facing = spread[columns]
            spread[columns] = 0
            rest = spread[own_columns]
            spread[columns] = facing
            p, q = np.concatenate([facing, rest]), np.concatenate([values, np.zeros(len(rest))])
            scores[place] = self.measure(p, q)
        return scores

    def spread(self, point: Point) -> Array:
        """The point's row with its zeros."""
        row = np.zeros(len(self.part.contexts))
        row[point.columns] = point.values
        return row

    def products(self, point: Point, limit: int) -> Array:
        # A float64 vector would make scipy copy the whole matrix.
        products = as_matrix(self.weighted) @ self.spread(point).astype(np.float32)
        return np.asarray(products[:limit], np.float64)

    def scan_cells(self, point: Point, limit: int) -> Scan:
        spread, order = self.spread(point), self.measure.order
        if order:
            return self._scan_distances(spread, order, limit)
        spread /= spread.sum()
        scan, contexts = np.empty(limit), len(point.values)
        for words, rows in self._blocks(limit):
            shared = rows.where(spread.take(rows.indices) > 0)
            p, q = spread.take(shared.indices), shared.data / shared.per_cell(self.lengths[words])
            if self.measure.metric == "kl":
                defined = np.diff(shared.indptr) == contexts
                scan[words] = np.where(defined, shared.sums(p * np.log(q)), np.nan)
            else:
                scan[words] = shared.sums(p * np.log1p(q / p) + q * np.log1p(p / q))
        return Scan(scan)

    def _scan_distances(self, spread: Array, order: float, limit: int) -> Scan:
        """How each word's distance, to the power of the order, differs from an empty row's."""
        widest = np.abs(spread).max()
        spread = spread / widest
        powers, gains = np.abs(spread) ** order, np.empty(limit)
        with np.errstate(over="ignore"):
            for words, rows in self._blocks(limit):
                gaps = np.abs(rows.data / widest - spread.take(rows.indices)) ** order
                gains[words] = rows.sums(powers.take(rows.indices) - gaps)
        return Scan(gains, np.full(limit, 1e-12 * powers.sum()))

    def _blocks(self, limit: int) -> Iterator[tuple[slice, Rows]]:
        part, start = self.part, 0
        indptr = part.indptr.astype(np.int64)
        while start < limit:
            stop = min(int(np.searchsorted(indptr, indptr[start] + CACHED_CELLS)), limit)
            cells = slice(int(indptr[start]), int(indptr[stop]))
            values = part.values(cells) if isinstance(part, Counts) else part.data[cells]
            starts = indptr[start : stop + 1] - cells.start
            yield slice(start, stop), Rows(starts, part.indices[cells], values)
            start = stop
