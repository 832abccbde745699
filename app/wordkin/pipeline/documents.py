"""The documents of a model whose one view has them as its contexts."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from wordkin.arrays import Array, unit
from wordkin.pipeline.blocks import Block, as_csr, column_sums, squares
from wordkin.pipeline.weighing import Weighed
from wordkin.pipeline.workshop import Workshop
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
    vectors = np.concatenate(shop.run(partial(_project, basis), columns, local=True))
    writer.arrays("documents", unit=vectors, basis=basis)


def _project(basis: Array, block: Block) -> Array:
    return unit(as_csr(block.load(), len(basis)) @ basis)
