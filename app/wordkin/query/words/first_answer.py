"""Which answer leads a grouped analogy: the form that it asks for, or else a word common enough.

A word's forms lie so close together that 3CosAdd picks among them almost by chance: walk is to
walked as swim is to swims. The direction from the word to each form tells them apart
(PairDirection; Levy and Goldberg 2014).
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, unit
from wordkin.query.core.forms import heads_of
from wordkin.query.vectors.geometry import Geometry, Point
from wordkin.query.vectors.sparse import Sparse

# Set on wiki-40m, by Google's analogies.
_HANDICAP = 0.025  # for each e-fold that a word is rarer, as a rare word's vector is noisy
_RIVAL = 0.5  # how much it counts against a form that it fits another form of the example
_LEAST_FIT = 0.1  # below this, the word has no such form
_SURE_FIT = 0.18  # needed where the language does not know b as a form of a, as with worse


class _Form(NamedTuple):
    id: int
    fit: float
    is_asked_for: bool  # b is a form of a, as far as the language knows


def first_answer(
    geometry: Geometry,
    points: Sequence[Point],
    others: tuple[Array, Array],
    searched: Array,
    score_of: Callable[[int], float] | None,
) -> tuple[int, float] | None:
    """`others` are the best ids and scores that are no forms of a, b or c.

    A model without stored groups looks for forms among `searched`. Without `score_of`, which
    scores any word, no form is an answer.
    """
    ids, scores = others
    if any(point.inferred for point in points):
        return (ids.item(0), scores.item(0)) if len(ids) else None
    a, b, c = (point.id for point in points)
    best = None
    if len(ids):
        place = np.argmax(scores - _HANDICAP * _rarity(geometry, a, b, c, ids))
        best = ids.item(place), scores.item(place)
    if score_of is None:
        return best
    forms_of_a = _other_forms(geometry, a, np.append(searched, [b, c]))
    if c in forms_of_a:
        b, c = c, b  # walk : swim :: walked asks the same
    if not (form := _fitting_form(geometry, a, b, c, forms_of_a, searched)):
        return best
    score = score_of(form.id)
    if best is None or score >= best[1]:
        wins = form.is_asked_for or form.fit >= _SURE_FIT
    elif _is_regular_form(geometry, best[0], searched):
        wins = form.is_asked_for
    else:  # the better word may be an irregular form that the language lacks, as worse is of bad
        step = _directions(geometry, a, np.array([b]))[0]
        fit = _directions(geometry, c, np.array([best[0]]))[0] @ step
        wins = form.is_asked_for and form.fit >= fit
    return (form.id, score) if wins else best


def _is_regular_form(geometry: Geometry, word: int, searched: Array) -> bool:
    entries, forms = geometry.model.entries, _other_forms(geometry, word, searched)
    return any(entries[word].startswith(entries[form]) for form in forms)


def _rarity(geometry: Geometry, a: int, b: int, c: int, ids: Array) -> Array:
    """In e-folds, below the frequency that the analogy itself leads one to expect."""
    shares = geometry.model.probabilities
    expected = min(shares[b] * shares[c] / shares[a], max(shares[b], shares[c]))
    return np.asarray(np.log((expected / shares[ids]).clip(1)))


def _fitting_form(
    geometry: Geometry, a: int, b: int, c: int, forms_of_a: Array, searched: Array
) -> _Form | None:
    """The form that differs from c most as b does from a, and least as a's other forms do."""
    choices = _other_forms(geometry, c, searched)
    if c in forms_of_a or b in choices or not len(choices):
        return None
    examples = np.append(b, forms_of_a[forms_of_a != b])
    fits = _directions(geometry, c, choices) @ _directions(geometry, a, examples).T
    fit, rival = fits[:, 0], fits[:, 1:].max(axis=1, initial=0)
    commonness = np.log(geometry.model.probabilities[choices])
    best = np.argmax(fit - _RIVAL * rival + _HANDICAP * commonness)
    if fit[best] < _LEAST_FIT:
        return None
    return _Form(choices.item(best), fit.item(best), b in forms_of_a)


def _directions(geometry: Geometry, word: int, forms: Array) -> Array:
    """What each form has at right angles to the word. A plain difference would hold the word."""
    ids = np.append(word, forms)
    if isinstance(geometry, Sparse):
        located = (geometry.locate(geometry.model.entries[i]) for i in ids.tolist())
        vectors = unit(np.array(list(map(geometry.spread, located))))
    else:
        vectors = geometry.model.dense.unit[ids]
    return unit(vectors[1:] - np.outer(vectors[1:] @ vectors[0], vectors[0]))


def _other_forms(geometry: Geometry, word: int, searched: Array) -> Array:
    model = geometry.model
    if stored := model.stored.forms:
        forms = np.array(stored.members(word))
    else:
        ids = np.union1d(searched, [word])
        heads = heads_of(model, ids)
        forms = ids[heads == heads[ids == word]]
    return np.asarray(forms[(forms != word) & (geometry.lengths[forms] > 0)])
