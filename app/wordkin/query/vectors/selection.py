"""From a question's `space`, `metric` and `r` to the geometry that answers it."""

from typing import Annotated

from pydantic import Field

from wordkin.errors import InputError, Unanswerable
from wordkin.formulas.metrics import Measure
from wordkin.query.core.arguments import check_choice, check_number
from wordkin.query.core.loaded_model import Answer, LoadedModel, unless_none
from wordkin.query.core.scopes import recipe_of
from wordkin.query.vectors.dense import Dense
from wordkin.query.vectors.geometry import Geometry, SpaceName
from wordkin.query.vectors.sparse import Sparse
from wordkin.recipe import Metric

Note = Annotated[str | None, unless_none("What the space is made of, if that is not obvious.")]
Reason = Annotated[str | None, unless_none("Why there is no result, if there is none.")]


class SpaceAnswer(Answer):
    space: SpaceName
    inferred: bool = Field(description="Whether a vector was composed, as `infer` allows.")
    composed_of: Annotated[
        list[str] | None, unless_none("The words that stood in for a term that the model lacks.")
    ] = None
    note: Note = None
    reason: Reason = None


class MetricAnswer(SpaceAnswer):
    metric: Metric
    r: Annotated[float | None, unless_none("The order, if the metric is minkowski.")] = None
    higher_is_closer: bool


def default_space(model: LoadedModel) -> SpaceName:
    return "sparse" if model.stored.vectors is None else "dense"


def default_metric(model: LoadedModel) -> Metric:
    recipe = model.manifest.recipe
    return recipe.metric if recipe else "cosine"


def choose(
    model: LoadedModel, space: SpaceName | None, metric: Metric | None, r: float | None = None
) -> Geometry:
    check_choice("space", space, SpaceName)
    check_choice("metric", metric, Metric)
    check_number("r", r, 1, 100)
    recipe = model.manifest.recipe
    measure = Measure(metric or default_metric(model), r or (recipe.minkowski_r if recipe else 2))
    if r is not None and measure.metric != "minkowski":
        raise InputError(f"r belongs to minkowski, not to {measure.metric}. Add metric=minkowski.")
    if (space or default_space(model)) == "sparse":
        return Sparse(model, measure)
    if measure.takes_counts:
        recipe_of(model)
        raise Unanswerable(
            f"{measure.metric} compares rows of counts, and dense vectors are not counts. "
            "Add space=sparse."
        )
    return Dense(model, measure)
