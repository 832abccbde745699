"""Analogies that ask for a form: walk is to walked as swim is to swam.

A word's forms lie so close together that 3CosAdd picks among them almost by chance. The direction
from the word to each form tells them apart (PairDirection; Levy and Goldberg 2014).
"""

from collections.abc import Sequence

import numpy as np

from wordkin.arrays import Array, unit
from wordkin.query.core.forms import heads_of
from wordkin.query.vectors.geometry import Geometry, Point
from wordkin.query.vectors.sparse import Sparse

# Set on wiki-40m, by the syntactic half of Google's analogies.
_RIVAL = 0.5  # how much it counts against a form that it fits another form of the example
_COMMON = 0.03  # for each e-fold of frequency, since a rare form's direction is noise
_LEAST_FIT = 0.1  # below this, the word has no such form
_SURE_FIT = 0.3  # enough even if the language does not know b as a form of a, as with worse


def inflected(geometry: Geometry, points: Sequence[Point], near: Array) -> int | None:
    """The form that a : b :: c asks for, or None if it asks for none that the model has.

    A model without stored groups looks for forms among the ids in `near`.
    """
    if any(point.inferred for point in points):
        return None
    a, b, c = (point.id for point in points)
    forms_of_a = _other_forms(geometry, a, np.append(near, [b, c]))
    if c in forms_of_a:
        b, c = c, b  # walk : swim :: walked asks the same
    choices = _other_forms(geometry, c, near)
    if c in forms_of_a or not len(choices):
        return None
    least = _LEAST_FIT if b in forms_of_a else _SURE_FIT
    examples = np.append(b, forms_of_a[forms_of_a != b])
    fits = _directions(geometry, c, choices) @ _directions(geometry, a, examples).T
    fit, rival = fits[:, 0], fits[:, 1:].max(axis=1, initial=0)
    commonness = np.log(geometry.lexicon.probabilities[choices])
    best = np.argmax(fit - _RIVAL * rival + _COMMON * commonness)
    return int(choices[best]) if fit[best] >= least and choices[best] != b else None


def _directions(geometry: Geometry, word: int, forms: Array) -> Array:
    points = [geometry.locate(geometry.lexicon.entries[i]) for i in (word, *forms.tolist())]
    rows = [geometry.spread(p) if isinstance(geometry, Sparse) else p.values for p in points]
    vectors = unit(np.array(rows))
    return unit(vectors[1:] - vectors[0])


def _other_forms(geometry: Geometry, word: int, near: Array) -> Array:
    lexicon = geometry.lexicon
    if stored := lexicon.model.forms:
        forms = np.array(stored.members(word))
    else:
        ids = np.union1d(near, [word])
        heads = heads_of(lexicon, ids)
        forms = ids[heads == heads[ids == word]]
    return np.asarray(forms[(forms != word) & (geometry.lengths[forms] > 0)])
