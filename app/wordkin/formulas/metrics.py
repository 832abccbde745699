"""Comparing vectors along their last axis. Where a metric is undefined, the result is NaN."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.recipe import Metric

_COS_MUL_EPSILON = 0.001


def dot(p: Array, q: Array) -> Array:
    return np.asarray(np.vecdot(p, q))


def cosine(p: Array, q: Array) -> Array:
    """Salton, Wong and Yang (1975)."""
    lengths = np.sqrt(dot(p, p) * dot(q, q))
    return np.asarray(np.clip(dot(p, q) / np.where(lengths > 0, lengths, np.nan), -1, 1))


def minkowski(p: Array, q: Array, r: float) -> Array:
    """As Lund and Burgess (1996) compare words: 1 is Manhattan, and 2 is Euclidean."""
    gaps = np.abs(p - q)
    if r in (1, 2):
        return np.asarray(gaps.sum(axis=-1) if r == 1 else np.sqrt(dot(gaps, gaps)))
    # Measured in the widest gap, as a count's hundredth power would overflow.
    widest = gaps.max(axis=-1, keepdims=True, initial=np.finfo(gaps.dtype).tiny)
    return np.asarray(widest[..., 0] * ((gaps / widest) ** r).sum(axis=-1) ** (1 / r))


def kl(p: Array, q: Array) -> Array:
    """KL(P‖Q) in bits (Kullback and Leibler 1951). Undefined where Q has a zero that P lacks."""
    p, q = _shares(p), _shares(q)
    ratios = np.where(p > 0, p / np.where(q > 0, q, np.nan), 1)
    bits = np.maximum(dot(p, np.log2(ratios)), 0)
    return np.where((p > 0).any(axis=-1), bits, np.nan)


def js(p: Array, q: Array) -> Array:
    """KL(P‖M) + KL(Q‖M), with M the average: from 0 to 2, twice Lin's (1991) divergence."""
    middle = (_shares(p) + _shares(q)) / 2
    return np.asarray(kl(p, middle) + kl(q, middle))


def _shares(counts: Array) -> Array:
    totals = counts.sum(axis=-1, keepdims=True)
    return np.asarray(counts / np.where(totals > 0, totals, np.nan))


def cos_add(to_a: Array, to_b: Array, to_c: Array) -> Array:
    """3CosAdd (Mikolov, Yih and Zweig 2013), from a candidate's cosines with a, b and c."""
    return np.asarray(to_b - to_a + to_c)


def cos_mul(to_a: Array, to_b: Array, to_c: Array, *, signed: bool) -> Array:
    """3CosMul (Levy and Goldberg 2014). `signed` says that cosines may be negative."""
    to_a, to_b, to_c = (_not_negative(cosines, signed) for cosines in (to_a, to_b, to_c))
    return np.asarray(to_b * to_c / (to_a + _COS_MUL_EPSILON))


def log_cos_mul(cosines: Array, signed: bool) -> tuple[Array, Array]:
    """3CosMul as a sum: each cosine's term if it is with b or c, and if it is with a."""
    positive = _not_negative(cosines, signed).clip(np.finfo(np.float32).tiny)
    return np.log(positive), -np.log(positive + _COS_MUL_EPSILON)


def _not_negative(cosines: Array, signed: bool) -> Array:
    return (cosines + 1) / 2 if signed else cosines


_FORMULAS: dict[Metric, Callable[[Array, Array], Array]] = {
    "cosine": cosine,
    "dot": dot,
    "kl": kl,
    "js": js,
}
_ORDERS: dict[Metric, float] = {"manhattan": 1, "euclidean": 2}


class Measure(NamedTuple):
    """A metric, with the order that it has if it is `minkowski`."""

    metric: Metric
    r: float = 2

    @property
    def higher_is_closer(self) -> bool:
        return self.metric in ("cosine", "dot")

    @property
    def takes_counts(self) -> bool:
        return self.metric in ("kl", "js")

    @property
    def order(self) -> float | None:
        """The r of any Minkowski distance, Manhattan and Euclidean included."""
        return self.r if self.metric == "minkowski" else _ORDERS.get(self.metric)

    def __call__(self, p: Array, q: Array) -> Array:
        formula = partial(minkowski, r=self.order) if self.order else _FORMULAS[self.metric]
        return formula(p, q)
