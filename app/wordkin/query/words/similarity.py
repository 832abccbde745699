"""How alike two words are."""

import math

import numpy as np
from pydantic import Field

from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.vectors.geometry import SpaceName, zero_vector
from wordkin.query.vectors.points import Infer, inference, locate
from wordkin.query.vectors.selection import MetricAnswer, choose
from wordkin.recipe import Metric


class Similarity(MetricAnswer):
    a: str
    b: str
    score: float | None = Field(description="Null where the metric is undefined; see `reason`.")


def similarity(
    model: LoadedModel,
    a: str,
    b: str,
    *,
    metric: Metric | None = None,
    r: float | None = None,
    space: SpaceName | None = None,
    infer: Infer = False,
) -> Similarity:
    """The score of two words under a metric. `kl` gives KL(a‖b)."""
    geometry = choose(model, space, metric, r)
    measure, first, second = (
        geometry.measure,
        locate(geometry, a, infer),
        locate(geometry, b, infer),
    )
    score, reason = geometry.between(first, second), None
    if math.isnan(score):
        reason = zero_vector(first, second) or (
            f"KL is undefined, as {first.word!r} has a context that {second.word!r} never has. "
            "metric=js is defined for every pair."
        )
    return Similarity(
        model=model.label,
        a=first.word,
        b=second.word,
        score=None if reason else geometry.shown(np.array([score])).item(),
        metric=measure.metric,
        r=measure.r if measure.metric == "minkowski" else None,
        higher_is_closer=measure.higher_is_closer,
        space=geometry.name,
        **inference([first, second]),
        note=geometry.note,
        reason=reason,
    )
