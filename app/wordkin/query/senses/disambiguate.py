"""Which sense of a word a text means: one that the model found, or one of the caller's."""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import BaseModel, Field

from wordkin.arrays import Array, top, unit
from wordkin.errors import InputError, Unanswerable
from wordkin.query.core import rounding
from wordkin.query.core.arguments import check_whole
from wordkin.query.core.loaded_model import Answer, LoadedModel
from wordkin.query.matching.text import Occurrence
from wordkin.query.senses.context_weights import ContextWeights, context_weights
from wordkin.query.senses.induction import induce
from wordkin.query.senses.senses import (
    DEFAULT_MAX_SENSES,
    DEFAULT_MAX_SIMILARITY,
    check_granularity,
    describe,
    too_rare,
)
from wordkin.query.senses.surroundings import Surroundings, check_size, surroundings

_NO_CLUE = "The text has no other word that this model knows. Send more of it."


class ScoredSense(BaseModel):
    index: int = Field(description="Its place in GET /senses, or among the senses sent.")
    label: str
    score: float = Field(description="-1 to 1. Above 0, the text leans its way.")


class Clue(Occurrence):
    weight: float = Field(description="For the chosen sense if positive, else for the runner-up.")
    count: int | None = Field(description="Times in the word's window in the corpus, if known.")


class Disambiguation(Answer):
    word: str
    sense: ScoredSense | None = Field(description="The best of `senses`; null with no evidence.")
    senses: list[ScoredSense] = Field(description="The best first.")
    evidence: list[Clue] = Field(description="The k words that weighed most, by falling weight.")
    occurrences: list[Occurrence] = Field(description="Where the text has the word.")
    reason: str | None = Field(description="Why no sense was chosen, if none was.")


class SenseClassifier:
    """Compares the words around a word with those typical of each sense.

    Both are weighed by `ContextWeights`, less what all the senses have in common.
    """

    def __init__(self, weights: ContextWeights, examples: Sequence[Array]) -> None:
        """For each sense, `examples` holds one or more weighted surroundings, as unit rows."""
        self.weights = weights
        self.common = np.mean([rows.mean(axis=0) for rows in examples], axis=0) * (
            len(examples) > 1
        )
        self.senses = unit(np.array([unit(rows - self.common).sum(axis=0) for rows in examples]))

    def scores(self, terms: Array) -> Array:
        return np.asarray(unit(terms.sum(axis=0) - self.common) @ self.senses.T)

    def leanings(self, terms: Array, best: int, second: int | None) -> Array:
        """How far each term draws its text from one sense toward another."""
        toward = self.senses[best] - (0 if second is None else self.senses[second])
        return np.asarray(terms @ toward)


def disambiguate(
    model: LoadedModel,
    word: str,
    text: str,
    senses: Mapping[str, Sequence[str]] | None = None,
    *,
    start: int | None = None,
    k: int = 10,
    max_senses: int = DEFAULT_MAX_SENSES,
    max_similarity: float = DEFAULT_MAX_SIMILARITY,
) -> Disambiguation:
    """`senses` maps labels to example sentences; then the word need not be in the vocabulary."""
    check_whole("k", k)
    check_whole("start", start, 0)
    check_granularity(max_senses, max_similarity)
    check_size([text, *_all_examples(senses)])
    if senses is None:
        labels, classifier = _induced(model, model.id_of(word), max_senses, max_similarity)
    else:
        labels, classifier = list(senses), _defined(model, word, senses)
    around = surroundings(model, word, text, start)
    terms = classifier.weights.terms(model, around)
    scores = rounding.cosines(classifier.scores(terms) * bool(around.tokens))
    order = top(scores, len(scores)).tolist()
    ranked = [ScoredSense(index=i, label=labels[i], score=scores[i]) for i in order]
    leanings = classifier.leanings(terms, order[0], order[1] if len(order) > 1 else None)
    found = model.find(word)
    return Disambiguation(
        model=model.label,
        word=model.tokenizer.entry(word) if found is None else model.entries[found],
        sense=ranked[0] if around.tokens else None,
        senses=ranked,
        evidence=_evidence(model, found, around, leanings, k),
        occurrences=[Occurrence(**token._asdict()) for token in around.occurrences],
        reason=None if around.tokens else _NO_CLUE,
    )


def _all_examples(senses: Mapping[str, Sequence[str]] | None) -> list[str]:
    if senses is None:
        return []
    if not isinstance(senses, Mapping) or len(senses) < 2:
        raise InputError(
            "senses maps two or more labels to lists of example sentences. "
            "Leave it out to choose among the senses that the model finds."
        )
    for label, examples in senses.items():
        if isinstance(examples, str) or not examples:
            raise InputError(f"The sense {label!r} needs a list of one or more example sentences.")
    return [example for examples in senses.values() for example in examples]


def _induced(
    model: LoadedModel, word: int, max_senses: int, max_similarity: float
) -> tuple[list[str], SenseClassifier]:
    induced = induce(model, word, max_senses, max_similarity)
    if induced is None:
        raise Unanswerable(f"{too_rare(model.entries[word])} Or define its senses by examples.")
    labels = [sense.label for sense in describe(model, word, induced, 1)]
    directions = context_weights(model, word).directions
    seen = unit(induced.vectors(model) @ directions)
    return labels, SenseClassifier(ContextWeights(directions), list(seen[:, None]))


def _defined(model: LoadedModel, word: str, senses: Mapping[str, Sequence[str]]) -> SenseClassifier:
    weights, examples = context_weights(model, model.find(word)), []
    for label, sentences in senses.items():
        read = (surroundings(model, word, sentence) for sentence in sentences)
        vectors = [weights.terms(model, around).sum(axis=0) for around in read if around.tokens]
        if not vectors:
            raise InputError(
                f"The examples of {label!r} hold no other word that this model knows. "
                "Give longer ones."
            )
        examples.append(np.array(vectors))
    return SenseClassifier(weights, examples)


def _evidence(
    model: LoadedModel, word: int | None, around: Surroundings, leanings: Array, k: int
) -> list[Clue]:
    window, clues = model.stored.window_counts, []
    for place in top(np.abs(leanings), k):
        count = None if window is None or word is None else window.count(word, around.ids[place])
        weight = round(float(leanings[place]), rounding.COSINE_DECIMALS)
        clues.append(Clue(**around.tokens[place]._asdict(), weight=weight, count=count))
    return sorted(clues, key=lambda clue: -clue.weight)
