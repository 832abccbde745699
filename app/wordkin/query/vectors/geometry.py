"""What the dense and the sparse space have in common: words as points, under one metric."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal, NamedTuple

import numpy as np

from wordkin.arrays import Array, top
from wordkin.formulas.metrics import Measure
from wordkin.query.core import rounding
from wordkin.query.core.loaded_model import LoadedModel

SpaceName = Literal["dense", "sparse"]
INFERRED = -1  # the id of a word that the corpus lacks
_SPARE = 8  # a scan's float32 sums may swap near ties, so a few more words get an exact score


@dataclass
class Point:
    word: str
    id: int
    is_zero: bool
    read: Callable[[], Array]  # put off, as stored neighbours need not touch the vector's page
    columns: Array | None = None
    parts: Sequence["Point"] = ()  # the words that it was composed of

    @cached_property
    def values(self) -> Array:
        """As stored; in the sparse space, only those that are not zero."""
        return self.read()

    @property
    def inferred(self) -> bool:
        return self.id == INFERRED


class Scan(NamedTuple):
    """A quick pass over the vocabulary. Higher is closer, and may be wrong by up to `slack`."""

    closeness: Array
    slack: Array | None = None


class Geometry(ABC):
    name: ClassVar[SpaceName]
    lengths: Array
    note: str | None = None

    def __init__(self, model: LoadedModel, measure: Measure) -> None:
        self.model, self.measure = model, measure

    @abstractmethod
    def locate(self, word: str, infer: bool = False) -> Point: ...

    @abstractmethod
    def between(self, a: Point, b: Point) -> float:
        """The exact score, or NaN."""

    @abstractmethod
    def scores(self, point: Point, ids: Array) -> Array:
        """The exact score of each of these words, or NaN."""

    @abstractmethod
    def products(self, point: Point, limit: int) -> Array:
        """The point's dot product with each of the first `limit` words."""

    @abstractmethod
    def scan_cells(self, point: Point, limit: int) -> Scan:
        """The scan for a metric that does not follow from dot products."""

    def cosines(self, point: Point, limit: int) -> Array:
        lengths = self.lengths[:limit] * np.linalg.norm(point.values)
        return np.asarray(self.products(point, limit) / np.where(lengths > 0, lengths, 1))

    def shortlist(self, point: Point, n: int, limit: int) -> Array:
        """Ids that include the n closest of the first `limit` words, and no zero vector."""
        closeness, slack = self._scan(point, limit)
        usable = np.flatnonzero((self.lengths[:limit] > 0) & ~np.isnan(closeness))
        if slack is None or len(usable) <= n:
            return usable[top(closeness[usable], n + _SPARE)]
        bar = np.partition((closeness - slack)[usable], -n)[-n]
        return np.asarray(usable[(closeness + slack)[usable] >= bar])

    def ranked(self, point: Point, ids: Array) -> tuple[Array, Array]:
        """Those of the ids that have a score, closest first, and their scores as shown."""
        ids = np.sort(ids[self.lengths[ids] > 0])
        scores = self.scores(point, ids)
        defined = np.flatnonzero(np.isfinite(scores))
        closeness = scores if self.measure.higher_is_closer else -scores
        order = defined[top(closeness[defined], len(defined))]
        return ids[order], self.shown(scores[order])

    def shown(self, scores: Array) -> Array:
        if self.measure.metric == "cosine":
            return rounding.cosines(scores)
        return rounding.significant(scores)

    def _scan(self, point: Point, limit: int) -> Scan:
        if self.measure.metric == "cosine":
            return Scan(self.cosines(point, limit))
        if self.measure.metric == "dot":
            return Scan(self.products(point, limit))
        if self.measure.order == 2:
            squares = np.square(self.lengths[:limit], dtype=np.float64)
            products = self.products(point, limit)
            # Between near vectors these terms all but cancel, and float32's error remains.
            return Scan(2 * products - squares, 1e-4 * np.abs(products) + 1e-6 * squares)
        return self.scan_cells(point, limit)


def zero_vector(*points: Point) -> str | None:
    """Why these words cannot be compared, if one has a zero vector."""
    for point in points:
        if point.is_zero:
            return (
                f"{point.word!r} has a zero vector, as none of its contexts carries weight in "
                "this model. Build with more text that uses it."
            )
    return None
