"""The documents of a model whose one view has them as its contexts."""

from collections.abc import Sequence

import numpy as np

from wordkin.arrays import Array, unit
from wordkin.pipeline.count.weighing import Weighed
from wordkin.pipeline.reduce.reduction import project
from wordkin.pipeline.runtime.blocks import Block, column_sums, squares
from wordkin.pipeline.runtime.runner import Workshop
from wordkin.store.parts import pack_names
from wordkin.store.writer import ModelWriter


def store(shop: Workshop, writer: ModelWriter, ids: Sequence[str], weighed: Weighed) -> None:
    writer.arrays(
        "documents",
        names=pack_names(ids),
        word_weights=weighed.word_weights,
        lengths=np.sqrt(column_sums(shop, weighed.matrix, squares)),
    )


def store_reduced(
    shop: Workshop, writer: ModelWriter, columns: Sequence[Block], basis: Array
) -> None:
    writer.arrays("documents", unit=unit(project(shop, columns, basis)), basis=basis)
