"""A word's vector: a list of numbers, or its named contexts."""

from typing import Annotated

import numpy as np
from pydantic import Field

from wordkin.arrays import top, unit
from wordkin.errors import InputError
from wordkin.query.core import rounding
from wordkin.query.core.arguments import check_whole
from wordkin.query.core.loaded_model import LoadedModel, unless_none
from wordkin.query.vectors.geometry import SpaceName, zero_vector
from wordkin.query.vectors.points import Infer, inference, locate
from wordkin.query.vectors.selection import SpaceAnswer, choose
from wordkin.query.vectors.sparse import weighted_part


class Vector(SpaceAnswer):
    word: str
    count: int | None = Field(description="Occurrences in the corpus, where they are known.")
    dim: int = Field(description="The space's dimensions: in the sparse one, all its contexts.")
    length: float = Field(description="The stored vector's length.")
    normalized: bool
    vector: Annotated[list[float] | None, unless_none("In the dense space.")] = None
    contexts: Annotated[
        dict[str, float] | None,
        unless_none("In the sparse space: the weights that are not zero, heaviest first."),
    ] = None


def vector(
    model: LoadedModel,
    word: str,
    *,
    space: SpaceName | None = None,
    normalize: bool = True,
    k: int | None = None,
    infer: Infer = False,
) -> Vector:
    """At length 1, or as stored if not `normalize`. `k` keeps the heaviest sparse contexts."""
    check_whole("k", k)
    geometry = choose(model, space, "cosine")
    if k is not None and geometry.name == "dense":
        raise InputError("k keeps the heaviest contexts of a sparse vector. Add space=sparse.")
    point = locate(geometry, word, infer)
    values = unit(point.values) if normalize else point.values
    numbers, contexts, dim = None, None, len(values)
    if point.columns is None:
        stored_as_asked = normalize and not point.inferred
        numbers = rounding.lossless(model.dense.unit[point.id] if stored_as_asked else values)
    else:
        names, order = weighted_part(model).contexts, top(values, k or len(values))
        named = map(names.__getitem__, point.columns[order].tolist())
        contexts, dim = dict(zip(named, rounding.lossless(values[order]), strict=True)), len(names)
    return Vector(
        model=model.label,
        word=point.word,
        count=None if point.inferred else model.count_of(point.id),
        dim=dim,
        length=rounding.significant(np.array([np.linalg.norm(point.values)])).item(),
        normalized=normalize,
        vector=numbers,
        contexts=contexts,
        space=geometry.name,
        **inference([point]),
        note=geometry.note,
        reason=zero_vector(point),
    )
