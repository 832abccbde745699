"""A vector for a new word, from a few sentences that use it."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel, Field

from wordkin.arrays import Array, top, unit
from wordkin.errors import InputError
from wordkin.formulas.metrics import Measure
from wordkin.query.core import rounding
from wordkin.query.core.arguments import check_whole
from wordkin.query.core.loaded_model import Answer, LoadedModel
from wordkin.query.senses import tuning
from wordkin.query.senses.senses import BASIS, Basis, SeenWith, basis
from wordkin.query.senses.substitutes import fit
from wordkin.query.senses.surroundings import Surroundings, check_size, surroundings
from wordkin.query.vectors.dense import Dense
from wordkin.query.vectors.geometry import INFERRED, Point
from wordkin.query.vectors.neighbors import Neighbor, named_neighbors
from wordkin.store.parts import WindowCounts

_SHOWN_CONTEXTS = 5


class Substitute(BaseModel):
    word: str
    weight: float = Field(description="Its share among the substitutes that made the vector.")
    contexts: list[SeenWith] = Field(description="The sentences' words that suit it best.")


class Inferred(Answer):
    word: str
    known: bool = Field(description="Whether the model has the word. Its own vector is not used.")
    occurrences: int = Field(description="Times that the sentences use the word.")
    neighbors: list[Neighbor] = Field(description="The words nearest to `vector`, by cosine.")
    substitutes: list[Substitute] = Field(description="Known words that best fit in its place.")
    basis: Basis = Field(description=BASIS)
    vector: list[float] = Field(description="Of length 1, in the model's dense space.")


def infer(model: LoadedModel, word: str, sentences: Sequence[str], k: int = 10) -> Inferred:
    """A sentence without the word, such as a definition, still tells its topic."""
    check_whole("k", k)
    if isinstance(sentences, str) or not len(sentences):
        raise InputError("sentences is a list of one or more sentences that use the word.")
    check_size(sentences)
    space, own = Dense(model, Measure("cosine")), model.find(word)
    uses = [surroundings(model, word, sentence) for sentence in sentences]
    vector = unit(np.sum([use.vector(model) for use in uses], axis=0))
    if not vector.any():
        raise InputError(
            "The sentences hold no other word that this model knows. "
            "Send longer ones, in the language of its corpus."
        )
    substitutes = []
    if (window := model.stored.window_counts) is not None:
        ids, weights = _best_fits(model, fit(model, window, uses), own)
        vector = unit(unit(weights @ space.unit[ids]) + tuning.TOPIC * vector)
        substitutes = _explain(model, window, uses, ids[:k], weights[:k])

    name = model.tokenizer.entry(word) if own is None else model.entries[own]
    point = Point(name, INFERRED, False, lambda: vector)
    near = space.shortlist(point, k + 1, len(model.entries))
    nearest, scores = space.ranked(point, near[near != own])
    return Inferred(
        model=model.label,
        word=name,
        known=own is not None,
        occurrences=sum(len(use.occurrences) for use in uses),
        neighbors=named_neighbors(model, nearest[:k], scores[:k]),
        substitutes=substitutes,
        basis=basis(model),
        vector=rounding.lossless(vector),
    )


def _best_fits(model: LoadedModel, scores: Array, own: int | None) -> tuple[Array, Array]:
    """Each weighs its lead over the first word left out, so a clear winner takes the most."""
    scores[model.dense.lengths == 0] = 0
    if own is not None:
        scores[own] = 0
    best = top(scores, tuning.NEW_WORD_SUBSTITUTES + 1)
    leads = scores[best] - scores[best[-1]]
    return best[leads > 0], leads[leads > 0] / (leads.sum() or 1)


def _explain(
    model: LoadedModel, window: WindowCounts, uses: list[Surroundings], ids: Array, weights: Array
) -> list[Substitute]:
    around, explained = np.unique(np.concatenate([use.ids for use in uses])), []
    for word, weight in zip(ids.tolist(), rounding.cosines(weights), strict=True):
        contexts, counts = window.row(word)
        shared = np.isin(contexts, around)
        contexts, counts = contexts[shared], counts[shared]
        best = top(counts / window.row_sums[contexts], _SHOWN_CONTEXTS)
        seen = [SeenWith(word=model.entries[contexts[i]], count=counts[i]) for i in best]
        explained.append(Substitute(word=model.entries[word], weight=weight, contexts=seen))
    return explained
