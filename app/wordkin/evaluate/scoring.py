"""Scoring one model on several test sets."""

from collections.abc import Iterable

from wordkin.evaluate.analogies import CANDIDATES, AnalogyScore, score_analogies
from wordkin.evaluate.sets import AnalogySet, SimilaritySet
from wordkin.evaluate.similarity import SimilarityScore, score_similarity
from wordkin.query.core.lexicon import Answer, Lexicon
from wordkin.recipe import Forms, Metric


class Evaluation(Answer):
    results: list[SimilarityScore | AnalogyScore]


def score_model(
    lexicon: Lexicon,
    tests: Iterable[SimilaritySet | AnalogySet],
    *,
    metric: Metric | None = None,
    infer: bool = False,
    candidates: int | None = CANDIDATES,
    forms: Forms | None = None,
) -> Evaluation:
    results = [
        score_similarity(lexicon, test, metric=metric, infer=infer)
        if isinstance(test, SimilaritySet)
        else score_analogies(lexicon, test, candidates, forms)
        for test in tests
    ]
    return Evaluation(model=lexicon.label, results=results)
