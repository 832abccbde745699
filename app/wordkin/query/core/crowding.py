"""What a searched list leaves out, as a build does in the lists that it stores."""

from collections.abc import Sequence

import numpy as np

from wordkin.arrays import Array
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.core.relations import cells_of
from wordkin.store.relations import Kind
from wordkin.text.look_alikes import edges, look_alike


def crowding(model: LoadedModel, ids: Array, asked: Sequence[tuple[int, str]]) -> Array:
    """A mask of identifiers beside plain words, general look-alikes and rejected pairs.

    `asked` has each word's id, or -1, and its spelling.
    """
    mask, forms, table = np.zeros(len(ids), bool), model.stored.forms, model.stored.relations
    if forms is None or not asked:
        return mask
    if not any(word >= 0 and model.is_identifier[word] for word, _ in asked):
        mask |= model.is_identifier[ids]
    general = np.flatnonzero(ids >= model.manifest.corpus_words)
    theirs = edges([model.entries[other] for other in ids[general].tolist()])
    for word, spelling in asked:
        mask[general] |= look_alike(edges([spelling]), theirs)
        if table:
            cells = cells_of(model, word).items()
            mask |= np.isin(
                forms.heads[ids], [h for h, at in cells if table.kinds[at] == Kind.NONE]
            )
    return mask
