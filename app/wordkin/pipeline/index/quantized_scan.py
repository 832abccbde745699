"""Every word against every other in 8-bit integers, three times as fast as in float32.

The pass only proposes neighbours. Their cosines are then computed exactly, and a word whose
stored neighbours rounding could have changed is scanned again.
"""

import math
from functools import partial
from typing import Any

import numpy as np

from wordkin.arrays import Array, spans
from wordkin.pipeline.index.neighbors import STORED_NEIGHBORS, NeighborTable
from wordkin.pipeline.runtime.jit import kernel
from wordkin.pipeline.runtime.runner import Runner

_ROWS = 2048
# One side has 7 bits, since without VNNI the sum of two products must fit 16.
_ROW_LEVELS, _COLUMN_LEVELS, _ZERO = 127, 63, 128
_MARGIN = 4  # standard deviations of a cosine's rounding error
_GRAPH = f"""
<ir_version: 8, opset_import: ["" : 17, "com.microsoft" : 1]>
cosines (uint8[m, k] rows, int8[k, n] columns, float scale) => (float[m, n] tile)
<float one = {{1}}, uint8 zero = {{{_ZERO}}}>
{{ tile = com.microsoft.MatMulIntegerToFloat(rows, columns, scale, one, zero) }}
"""


def fill(runner: Runner, table: NeighborTable) -> None:
    """The table must have room for more than the stored neighbours."""
    error = _propose(runner, table)
    rescore = partial(_rescore, table, _MARGIN * error)
    unsure = np.concatenate(runner.run(rescore, list(spans(len(table.vectors), _ROWS)), local=True))
    batches = [unsure[span] for span in spans(len(unsure), _ROWS // 4)]
    runner.run(partial(table.compare_with_first, len(table.vectors)), batches, local=True)


def _propose(runner: Runner, table: NeighborTable) -> float:
    """Returns the standard deviation of the cosines' error."""
    vectors, session = table.vectors, _session()
    words, dim = vectors.shape
    # After a random rotation no dimension stands out, so one scale suits them all.
    rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(dim, dim)))[0].astype("f")
    reach = min(5.5 / math.sqrt(dim), 1)  # all but one number in 30 million are smaller
    rows, columns = np.empty((words, dim), np.uint8), np.empty((dim, words), np.int8)

    def quantize(span: slice) -> None:
        rotated = (vectors[span] @ rotation / reach).clip(-1, 1)
        rows[span] = np.rint(rotated * _ROW_LEVELS) + _ZERO
        columns[:, span] = np.rint(rotated.T * _COLUMN_LEVELS)

    def compare(strip: int) -> None:
        own = {"columns": columns[:, table.strips[strip]].copy(), "scale": scale}
        table.compare_onward(strip, lambda span: session.run(None, own | {"rows": rows[span]})[0])

    scale = np.array(reach**2 / (_ROW_LEVELS * _COLUMN_LEVELS), np.float32)
    runner.run(quantize, list(spans(words, _ROWS)), local=True)
    runner.run(compare, range(len(table.strips)), local=True)
    return reach * math.hypot(1 / _ROW_LEVELS, 1 / _COLUMN_LEVELS) / math.sqrt(12)


def _session() -> Any:
    import onnxruntime
    from onnx.parser import parse_model

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    graph = parse_model(_GRAPH).SerializeToString()
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def _rescore(table: NeighborTable, margin: float, words: slice) -> Array:
    """Returns those that need an exact scan, whose rows it empties."""
    ids, rough = table.row_lists(words)
    exact = np.empty_like(rough)
    _cosines(table.vectors, words.start, ids, exact)
    last_stored = np.partition(exact, -STORED_NEIGHBORS)[:, -STORED_NEIGHBORS]
    unsure = (last_stored < rough[:, -1] + margin) & table.usable[words]
    ids[unsure] = -1
    table.set_lists(words, ids, exact)
    return np.asarray(np.flatnonzero(unsure) + words.start)


@partial(kernel, fastmath=True)
def _cosines(vectors: Array, first: int, ids: Array, cosines: Array) -> None:
    for row in range(len(ids)):
        own = vectors[first + row]
        for place in range(ids.shape[1]):
            other, total = vectors[ids[row, place]], np.float32(0)
            for dimension in range(len(own)):
                total += own[dimension] * other[dimension]
            cosines[row, place] = total if ids[row, place] >= 0 else -1
