"""Why two words have the relation that `/similar` gives them."""

from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from wordkin.query.core import rounding
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.core.relations import add_relations, cells_of
from wordkin.store.relations import Kind, Origin

Source = Literal["scorer", "definition", "glossary"]
_SOURCES: tuple[Source, ...] = ("scorer", "definition", "glossary")  # as `Origin` numbers them


class RelationEvidence(BaseModel):
    source: Source = Field(description="What decided: a definition is one in the corpus.")
    cosine: float = Field(description="In the dense space.")
    rank_a: int | None = Field(description="The place of a in b's stored list, from 1.")
    rank_b: int | None = Field(description="The place of b in a's.")
    joined: int | None = Field(
        description='Times that any of their forms stand as in "X or Y". Not kept if only related.'
    )
    negated: bool = Field(description="Whether a prefix sets them apart, as in fair and unfair.")
    reasons: list[str] = Field(description="The same, in sentences.")


def explained_relation(model: LoadedModel, a: int, b: int) -> dict[str, Any]:
    """An explanation's `relation`, `confidence` and `evidence`, if the model has relations."""
    table, forms = model.stored.relations, model.stored.forms
    if table is None or forms is None:
        return {}
    fields: dict[str, Any] = {}
    add_relations(model, a, [b], [fields])
    cell, unit = cells_of(model, a).get(forms.heads.item(b)), model.dense.unit
    evidence = RelationEvidence(
        source=_SOURCES[Origin.SCORER if cell is None else table.origins.item(cell)],
        cosine=rounding.cosines(unit[[a]].astype(float) @ unit[b]).item(),
        rank_a=_place(model, a, b),
        rank_b=_place(model, b, a),
        joined=None if cell is None else table.joined.item(cell),
        negated=cell is not None and table.negated.item(cell),
        reasons=[],
    )
    if forms.heads[a] == forms.heads[b]:
        evidence.reasons = ["They are forms of one word."]
    elif cell is not None and table.kinds[cell] == Kind.NONE:
        evidence.reasons = ["The glossary rejects this pair."]
    else:
        evidence.reasons = _reasons(model.entries[a], model.entries[b], evidence)
    return {
        "relation": fields["relation"],
        "confidence": fields["confidence"],
        "evidence": evidence,
    }


def _place(model: LoadedModel, word: int, owner: int) -> int | None:
    lists, forms = model.stored.grouped_neighbors, model.stored.forms
    if lists is None or forms is None:
        return None
    ids = lists.ids[owner]
    places = np.flatnonzero((forms.heads[ids] == forms.heads[word]) & (ids >= 0))
    return places.item(0) + 1 if len(places) else None


def _reasons(a: str, b: str, evidence: RelationEvidence) -> list[str]:
    reasons = []
    if evidence.source == "glossary":
        reasons.append("The glossary gives this relation.")
    elif evidence.source == "definition":
        short, long = sorted((a, b), key=len)
        reasons.append(f"The corpus defines {short!r} as short for {long!r}.")
    places = [
        f"{word!r} is neighbour {place} of {owner!r}"
        for word, owner, place in ((b, a, evidence.rank_b), (a, b, evidence.rank_a))
        if place
    ]
    listed = ", and ".join(places) or "neither is among the other's first neighbours"
    reasons.append(f"Their cosine is {evidence.cosine:.2f}: {listed}.")
    if evidence.joined:
        times = "once" if evidence.joined == 1 else f"{evidence.joined:,} times"
        reasons.append(
            f"The corpus joins them {times}, as in '{a} or {b}'. "
            "Text often joins opposites and siblings, and synonyms seldom."
        )
    elif evidence.joined == 0:
        reasons.append(f"The corpus never joins them as in '{a} or {b}', as it would opposites.")
    if evidence.negated:
        reasons.append("A prefix sets one against the other.")
    return reasons
