"""Scoring one model on several test sets."""

from collections.abc import Iterable

from wordkin.evaluate.analogies import CANDIDATES, AnalogyScore, score_analogies
from wordkin.evaluate.sets import AnalogySet, SimilaritySet
from wordkin.evaluate.similarity import SimilarityScore, score_similarity
from wordkin.query.core.loaded_model import Answer, LoadedModel
from wordkin.recipe import Forms, Metric


class Evaluation(Answer):
    results: list[SimilarityScore | AnalogyScore]


def score_model(
    model: LoadedModel,
    tests: Iterable[SimilaritySet | AnalogySet],
    *,
    metric: Metric | None = None,
    infer: bool = False,
    candidates: int | None = CANDIDATES,
    forms: Forms | None = None,
) -> Evaluation:
    results = [
        score_similarity(model, test, metric=metric, infer=infer)
        if isinstance(test, SimilaritySet)
        else score_analogies(model, test, candidates, forms)
        for test in tests
    ]
    return Evaluation(model=model.label, results=results)
