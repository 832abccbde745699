"""What a word's spelling predicts of its vector: a ridge regression from character n-grams."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from wordkin.arrays import Array, Rows, spans
from wordkin.pipeline.reduce import tiles
from wordkin.pipeline.reduce.gram import panel_product
from wordkin.pipeline.reduce.panels import PANEL, as_panel
from wordkin.pipeline.runtime.runner import Runner
from wordkin.text.ngrams import hashed_ngrams

_RIDGE = 4.0
_STEPS = 7


def predict(runner: Runner, words: Sequence[str], vectors: Array) -> Array:
    """Solved in the dual, (G G' + ridge) A = vectors, as words are far fewer than n-grams."""
    panels = list(spans(vectors.shape[1], PANEL))
    task = partial(_predict_panel, *_features(words), vectors)
    predicted = np.empty_like(vectors)
    for panel, part in zip(panels, runner.stream(task, panels, local=True), strict=True):
        predicted[:, panel] = part
    return predicted


def _features(words: Sequence[str]) -> tuple[tiles.TiledView, Array]:
    """G, whose rows are the words' idf-weighted n-grams at length 1.

    An n-gram of one word alone adds only to the diagonal of G G', which is returned apart.
    """
    indptr, hashes = hashed_ngrams(words)
    _, columns, holders = np.unique(hashes, return_inverse=True, return_counts=True)
    rows = Rows(indptr, columns, np.log1p(len(words) / holders)[columns])
    values = rows.data / rows.per_cell(np.sqrt(rows.sums(rows.data**2)))
    rows, shared = rows._replace(data=values.astype(np.float32)), holders > 1
    diagonal = rows.sums(np.where(shared[columns], 0, values**2)).astype(np.float32)
    rows = rows._replace(indices=(np.cumsum(shared, dtype=np.int32) - 1)[columns])
    features = tiles.from_rows(None, int(shared.sum()), 0, rows.where(shared[columns]))
    return features, diagonal[:, None]


def _predict_panel(
    features: tiles.TiledView, diagonal: Array, vectors: Array, panel: slice
) -> Array:
    """Conjugate gradients, keeping G G' A and not A."""
    residual, direction = as_panel(vectors[:, panel]), as_panel(vectors[:, panel])
    predicted, size = np.zeros_like(residual), _dots(residual, residual)
    for _ in range(_STEPS):
        image = panel_product(features, direction)
        image += diagonal * direction
        step = size / (_dots(direction, image) + _RIDGE * _dots(direction, direction))
        predicted += step * image
        residual -= step * (image + _RIDGE * direction)
        previous, size = size, _dots(residual, residual)
        direction *= size / previous
        direction += residual
    return predicted[:, : panel.stop - panel.start]


def _dots(left: Array, right: Array) -> Array:
    """Column by column, and never quite 0, since they divide."""
    return np.asarray(np.einsum("ij,ij->j", left, right) + np.float32(1e-20))
