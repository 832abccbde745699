"""Empty rows for general words, so that every part of a model has a row for every word."""

import numpy as np

from wordkin.store.manifest import PartName
from wordkin.store.model import file_name
from wordkin.store.writer import ModelWriter

_ROWS = ("indptr", "row_sums")
_SQUARE = (*_ROWS, "column_sums")  # the contexts are words too
_BY_WORD: dict[PartName, tuple[str, ...]] = {
    "weighted": ("indptr", "lengths"),
    "window_counts": (*_SQUARE, "right_row_sums"),
    "adjacent_counts": _SQUARE,
    "sentence_counts": (*_SQUARE, "holding"),
    "document_counts": _ROWS,
    "dependency_counts": _ROWS,
    "table_counts": _ROWS,
    "documents": ("word_weights", "basis"),
}


def add_empty_rows(writer: ModelWriter, rows: int) -> None:
    for part, fields in _BY_WORD.items():
        for field in fields:
            if (path := writer.folder / file_name(part, field)).exists():
                array = np.load(path)
                widths = [(0, rows)] + [(0, 0)] * (array.ndim - 1)
                padded = (
                    np.pad(array, widths, "edge") if field == "indptr" else np.pad(array, widths)
                )
                writer.arrays(part, **{field: padded})
