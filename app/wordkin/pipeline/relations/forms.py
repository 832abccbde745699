"""Grouping the vocabulary by forms."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from wordkin.arrays import Array, nonzero_rows
from wordkin.store.forms import Forms
from wordkin.text.forms import chance_cosine, group_forms, used_as_forms
from wordkin.text.language import Language


def find_forms(
    words: Sequence[str], unit: Array, language: Language, apart: Collection[tuple[int, int]] = ()
) -> Forms:
    """The pairs that are `apart` have a relation of their own, so they are two words."""
    chance, is_zero = chance_cosine(unit), (~nonzero_rows(unit)).tolist()
    rivals = defaultdict[int, list[int]](list)
    for pair in apart:
        rivals[max(pair)].append(min(pair))
    heads = np.arange(len(words), dtype=np.int32)

    def used_alike(head: int, word: int) -> bool:
        if word in rivals and head in heads[rivals[word]]:
            return False
        cosine = float(unit[head] @ unit[word])
        alike = is_zero[head] or is_zero[word]
        if alike or used_as_forms(words[head], words[word], cosine, chance, language.code):
            heads[word] = head
        return bool(heads[word] == head)

    group_forms(list(map(language.form_keys, words)), used_alike)
    by_group = np.argsort(heads, kind="stable")
    followed = np.flatnonzero(np.diff(heads[by_group]) == 0)
    next_form = np.full(len(heads), -1, np.int32)
    next_form[by_group[followed]] = by_group[followed + 1]
    return Forms(heads, next_form)
