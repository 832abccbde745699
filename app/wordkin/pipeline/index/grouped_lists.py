"""Grouping the vocabulary by forms, and storing each word's grouped list of neighbours."""

from collections.abc import Sequence

import numpy as np

from wordkin.arrays import Array, nonzero_rows, spans
from wordkin.formulas.listing import NO_GROUP, General, listed
from wordkin.pipeline.runtime.runner import Runner
from wordkin.store.parts import Neighbors
from wordkin.store.prior import PriorWords
from wordkin.store.writer import ModelWriter
from wordkin.text.forms import chance_cosine, group_forms, used_as_forms
from wordkin.text.language import Language

_STORED = 20
_ROWS = 4096


def store_forms(
    writer: ModelWriter, words: Sequence[str], unit: Array, language: Language
) -> Array:
    """Returns each word's head."""
    chance, is_zero = chance_cosine(unit), (~nonzero_rows(unit)).tolist()

    def used_alike(a: int, b: int) -> bool:
        cosine = float(unit[a] @ unit[b])
        return (
            is_zero[a]
            or is_zero[b]
            or used_as_forms(words[a], words[b], cosine, chance, language.code)
        )

    heads = group_forms(list(map(language.form_keys, words)), used_alike)
    by_group = np.argsort(heads, kind="stable")
    followed = np.flatnonzero(np.diff(heads[by_group]) == 0)
    next_form = np.full(len(heads), -1, np.int32)
    next_form[by_group[followed]] = by_group[followed + 1]
    writer.arrays("forms", heads=heads, next_form=next_form)
    return heads


def store_lists(
    runner: Runner,
    writer: ModelWriter,
    nearest: Neighbors,
    heads: Array,
    shares: Array,
    counts: Array,
    prior: PriorWords | None,
) -> None:
    """`shares` are the words' frequencies. A list that `nearest` cannot fill ends in id -1."""
    shape = (len(heads), min(_STORED, nearest.ids.shape[1]))
    ids, scores = np.empty(shape, np.int32), np.empty(shape, np.float32)

    def choose(rows: slice) -> None:
        near, cosines = nearest.ids[rows], nearest.scores[rows].clip(-1, 1)
        groups = np.where((near < 0) | (heads[near] == heads[rows, None]), NO_GROUP, heads[near])
        general = General(counts[near] == 0, prior.shares[rows]) if prior else None
        kept = listed(groups, cosines, shares[rows, None] / shares[near], general)
        places = np.argsort(~kept, kind="stable")[:, : shape[1]]
        ids[rows] = np.take_along_axis(np.where(kept, near, -1), places, 1)
        scores[rows] = np.take_along_axis(cosines, places, 1)

    runner.run(choose, list(spans(len(heads), _ROWS)), local=True)
    writer.arrays("grouped_neighbors", ids=ids, scores=scores)
