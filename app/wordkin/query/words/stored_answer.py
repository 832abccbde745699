"""The answer to a plain `similar`, read straight from the stored lists."""

from typing import Any

import numpy as np
from pydantic_core import to_json

from wordkin.query.core.cache import per_model, recently_asked
from wordkin.query.core.forms import chosen_forms
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.core.relations import add_relations
from wordkin.query.core.rounding import COSINE_DECIMALS
from wordkin.query.vectors.selection import default_metric, default_space
from wordkin.query.words.lists import stored_lists
from wordkin.store.forms import Forms
from wordkin.store.parts import Neighbors


@recently_asked(5000)
def stored_answer(model: LoadedModel, word: str, k: int) -> bytes | None:
    """The JSON of `similar(model, word, k)`, or None if that takes more than a look-up.

    It builds no Point, Geometry or pydantic model, which would take longer than all the rest.
    """
    table, forms = _default_lists(model)
    if table is None or (own := model.find(word)) is None or not model.dense.lengths.item(own):
        return None
    ids = table.ids[own, :k].tolist()
    if len(ids) < k or min(ids) < 0:
        return None
    scores = table.scores[own, :k].astype(np.float64).round(COSINE_DECIMALS).tolist()
    entries, counts = model.entries, model.stored.vocabulary.counts
    counted = [None] * k if counts is None else counts.take(ids).tolist()
    neighbors: list[dict[str, Any]] = [
        {"word": entries[i], "score": score, "count": count}
        for i, score, count in zip(ids, scores, counted, strict=True)
    ]
    if forms:
        for neighbor, others in zip(neighbors, forms.others(ids, entries), strict=True):
            neighbor["forms"] = others
    add_relations(model, own, ids, neighbors)
    fields = {
        "model": model.label,
        "space": "dense",
        "inferred": False,
        "metric": "cosine",
        "higher_is_closer": True,
        "word": entries[own],
        "neighbors": neighbors,
        "unknown_candidates": [],
    }
    return to_json(fields)


@per_model
def _default_lists(model: LoadedModel) -> tuple[Neighbors | None, Forms | None]:
    """The table that a question without options reads, and the forms if it is grouped."""
    grouped = chosen_forms(model, None) == "grouped"
    by_cosine = (default_space(model), default_metric(model)) == ("dense", "cosine")
    if not by_cosine or (grouped and not model.stored.forms):
        return None, None
    return stored_lists(model, grouped), model.stored.forms if grouped else None
