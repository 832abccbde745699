"""Lists that show each word once, whatever the number of its forms."""

from collections.abc import Sequence

import numpy as np

from wordkin.arrays import Array
from wordkin.formulas.grouping import NO_GROUP
from wordkin.query.core.forms import form_test, heads_of
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.vectors.geometry import Point


def groups_of(model: LoadedModel, ids: Array, inputs: Sequence[Point]) -> Array:
    """Each id's group of forms; NO_GROUP for a form of one of the inputs."""
    known = np.array([point.id for point in inputs if not point.inferred], np.int64)
    heads, own = np.split(heads_of(model, np.concatenate([ids, known])), [len(ids)])
    is_own = np.isin(heads, own)
    for point in inputs:
        if point.inferred and point.word and not point.parts:
            is_own |= np.fromiter(map(form_test(model, point.word), ids.tolist()), bool, len(ids))
    return np.where(is_own, NO_GROUP, heads)


def other_forms(model: LoadedModel, listed: Sequence[int], searched: Array) -> list[list[str]]:
    """Each listed word's forms, commonest first; without stored groups, those of `searched`."""
    entries = model.entries
    if stored := model.stored.forms:
        return stored.others(listed, entries)
    searched = np.sort(searched)
    heads = heads_of(model, searched)
    groups = (searched[heads == heads[np.searchsorted(searched, word)]] for word in listed)
    return [
        [entries[i] for i in group.tolist() if i != word]
        for word, group in zip(listed, groups, strict=True)
    ]
