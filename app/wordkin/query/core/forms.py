"""Forms of one word in a model: what its language allows, and its vectors do not deny."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from wordkin.arrays import Array
from wordkin.query.core.arguments import check_choice
from wordkin.query.core.cache import per_model
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.recipe import Forms
from wordkin.text import forms


def chosen_forms(model: LoadedModel, asked: Forms | None) -> Forms:
    check_choice("forms", asked, Forms)
    recipe = model.manifest.recipe
    return asked or (recipe.forms if recipe else "all")


def form_test(model: LoadedModel, word: str) -> Callable[[int], bool]:
    """Whether the entry with an id is a form of `word`, which need not be in the vocabulary."""
    form_keys, own = model.language.form_keys, model.ids.get(word)
    keys = form_keys(word)

    def is_form(other: int) -> bool:
        shares_a_key = not keys.isdisjoint(form_keys(model.entries[other]))
        return shares_a_key and _used_alike(model, own, other)

    return is_form


def form_table(model: LoadedModel, rows: Sequence[str], columns: Sequence[str]) -> Array:
    """Which of these words are forms of which of those. The model need not know them."""
    form_keys, find = model.language.form_keys, model.ids.get
    rows_by_key = defaultdict[str, list[int]](list)
    for row, word in enumerate(rows):
        for key in form_keys(word):
            rows_by_key[key].append(row)
    table = np.zeros((len(rows), len(columns)), bool)
    for column, word in enumerate(columns):
        for row in {row for key in form_keys(word) for row in rows_by_key.get(key, ())}:
            table[row, column] = _used_alike(model, find(rows[row]), find(word))
    return table


def form_groups(model: LoadedModel, words: Sequence[str]) -> Array:
    """For each word, the place of the first of its forms among `words`."""
    ids = [model.ids.get(word) for word in words]
    keys = list(map(model.language.form_keys, words))
    return forms.group_forms(keys, lambda a, b: _used_alike(model, ids[a], ids[b]))


def heads_of(model: LoadedModel, ids: Array) -> Array:
    """For each id, that of its commonest form: in the model if it stores them, or else in `ids`."""
    if stored := model.stored.forms:
        return np.asarray(stored.heads[ids])
    distinct, places = np.unique(ids, return_inverse=True)
    words = [model.entries[word] for word in distinct.tolist()]
    return np.asarray(distinct[form_groups(model, words)][places])


def _used_alike(model: LoadedModel, a: int | None, b: int | None) -> bool:
    """Where a vector is missing, the spelling has the last word."""
    vectors = model.stored.vectors
    if vectors is None or a is None or b is None or not (vectors.lengths[a] and vectors.lengths[b]):
        return True
    cosine, words = float(vectors.unit[a] @ vectors.unit[b]), model.entries
    return forms.used_as_forms(words[a], words[b], cosine, _chance(model), model.language.code)


@per_model
def _chance(model: LoadedModel) -> float:
    return forms.chance_cosine(model.dense.unit)
