"""The products M M' X and M' X, which are all that the SVD sees of the views, side by side as M.

M is taken a band of columns at a time: Z = band' X, and then Y += band Z. So nothing as tall as M
is wide is ever held.
"""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, spans
from wordkin.pipeline.reduce.panels import PANEL, add_to_columns, add_to_words, as_panel, new_panel
from wordkin.pipeline.reduce.tiles import Tile, TiledView
from wordkin.pipeline.runtime.runner import Runner, heed_stop

BAND_COLUMNS = 2**17
WORK_PER_TASK = 50_000_000  # cells
_MOST_TASKS = 64  # each opens every tile, and returns a whole panel
_WORK_PER_VISIT = 6  # to start on a column of a tile takes as long as so many cells


class _Band(NamedTuple):
    tiles: Sequence[Tile]
    columns: slice


class Gram:
    """M M'. The work is shared by size alone, so the sum is the same on any number of workers."""

    def __init__(self, runner: Runner, views: Sequence[TiledView]) -> None:
        self._runner, self._shares = runner, _shares(views)

    def __matmul__(self, x: Array) -> Array:
        product = np.zeros_like(x)
        for span in spans(x.shape[1], PANEL):
            task = partial(_share_product, as_panel(x[:, span]))
            for part in self._runner.shared_map(task, self._shares):
                product[:, span] += part[:, : span.stop - span.start]
        return product


def panel_product(view: TiledView, panel: Array) -> Array:
    """view view' panel, in the calling thread."""
    return _share_product(panel, list(_bands(view, 0, len(view.column_sizes))))


def project(runner: Runner, view: TiledView, x: Array) -> Array:
    """view' X: a row for each of its columns. Where X is the SVD's U, that is V S."""
    projected = np.empty((len(view.column_sizes), x.shape[1]), np.float32)

    def fill(span: slice) -> None:
        panel = as_panel(x[:, span])
        for band in _bands(view, 0, len(projected)):
            projected[band.columns, span] = _by_column(band, panel)[:, : span.stop - span.start]

    runner.run(fill, list(spans(x.shape[1], PANEL)), local=True)
    return projected


def _shares(views: Sequence[TiledView]) -> list[list[_Band]]:
    """All the views' columns, cut into an even number of runs of about equal work."""
    visits = [np.minimum(view.column_sizes, len(view.tiles)) for view in views]
    cells = np.concatenate([view.column_sizes for view in views])
    ends = np.cumsum(cells + _WORK_PER_VISIT * np.concatenate(visits))
    tasks = min(2 * math.ceil(ends[-1] / (2 * WORK_PER_TASK)), _MOST_TASKS)
    cuts = np.searchsorted(ends, ends[-1] * np.arange(1, tasks) / tasks).tolist()
    firsts = np.cumsum([0, *(len(view.column_sizes) for view in views)])[:-1].tolist()
    return [
        [
            band
            for view, first in zip(views, firsts, strict=True)
            for band in _bands(view, start - first, stop - first)
        ]
        for start, stop in pairwise([0, *cuts, len(ends)])
    ]


def _bands(view: TiledView, start: int, stop: int) -> Iterator[_Band]:
    """Those of the columns from start to stop that the view has."""
    stop = min(stop, len(view.column_sizes))
    for first in range(max(start, 0), stop, BAND_COLUMNS):
        yield _Band(view.tiles, slice(first, min(first + BAND_COLUMNS, stop)))


def _share_product(panel: Array, bands: Sequence[_Band]) -> Array:
    product = new_panel(len(panel))
    for band in bands:
        by_column = _by_column(band, panel)
        for tile in band.tiles:
            cells = tile.load().within(band.columns)
            add_to_words(cells, product[tile.words], by_column, band.columns.start)
    return product


def _by_column(band: _Band, panel: Array) -> Array:
    heed_stop()
    by_column = new_panel(band.columns.stop - band.columns.start)
    for tile in band.tiles:
        cells = tile.load().within(band.columns)
        add_to_columns(cells, panel[tile.words], by_column, band.columns.start)
    return by_column
