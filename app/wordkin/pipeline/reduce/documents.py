"""The documents of a model whose one view has them as its contexts."""

from collections.abc import Sequence

import numpy as np

from wordkin.arrays import Array, unit
from wordkin.pipeline.reduce.gram import project
from wordkin.pipeline.reduce.tiles import TiledView
from wordkin.pipeline.runtime.blocks import Matrix, column_sums, squares
from wordkin.pipeline.runtime.runner import Runner
from wordkin.store.parts import pack_names
from wordkin.store.writer import ModelWriter


def store(
    runner: Runner, writer: ModelWriter, ids: Sequence[str], weighed: Matrix, word_weights: Array
) -> None:
    writer.arrays(
        "documents",
        names=pack_names(ids),
        word_weights=word_weights,
        lengths=np.sqrt(column_sums(runner, weighed, squares)),
    )


def store_reduced(runner: Runner, writer: ModelWriter, view: TiledView, basis: Array) -> None:
    writer.arrays("documents", unit=unit(project(runner, view, basis)), basis=basis)
