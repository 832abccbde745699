"""The documents of a model whose one view has them as its contexts."""

from collections.abc import Sequence

import numpy as np

from wordkin.arrays import Array, unit
from wordkin.pipeline.count.weighing import Weighed
from wordkin.pipeline.reduce.reduction import project
from wordkin.pipeline.runtime.blocks import Block, column_sums, squares
from wordkin.pipeline.runtime.runner import Runner
from wordkin.store.parts import pack_names
from wordkin.store.writer import ModelWriter


def store(runner: Runner, writer: ModelWriter, ids: Sequence[str], weighed: Weighed) -> None:
    writer.arrays(
        "documents",
        names=pack_names(ids),
        word_weights=weighed.word_weights,
        lengths=np.sqrt(column_sums(runner, weighed.matrix, squares)),
    )


def store_reduced(
    runner: Runner, writer: ModelWriter, columns: Sequence[Block], basis: Array
) -> None:
    writer.arrays("documents", unit=unit(project(runner, columns, basis)), basis=basis)
