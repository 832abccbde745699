"""Looking up the relations that a build stored."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field

from wordkin.errors import Unanswerable
from wordkin.query.core.cache import per_model
from wordkin.query.core.loaded_model import LoadedModel, unless_none
from wordkin.recipe import Relation
from wordkin.store.relations import CONFIDENT, CONTRASTING, EQUIVALENT, Kind

WhichRelation = Annotated[
    Relation | None, unless_none("To the word asked about, if the model has relations.")
]
Confidence = Annotated[
    float | None, unless_none("In that relation, from 0 to 1. A pair that was not scored has 0.")
]

RELATION_NAMES: dict[int, Relation] = {
    Kind.RELATED: "related",
    Kind.SYNONYM: "synonym",
    Kind.OPPOSITE: "opposite",
    Kind.SIBLING: "sibling",
    Kind.ABBREVIATION: "abbreviation",
    Kind.NONE: "related",  # with confidence 0, where an exact list shows the pair all the same
}


class Opposition(BaseModel):
    """What sets two opposites against each other."""

    joined: int = Field(description='Times that the corpus has any of their forms as in "X or Y".')
    negated: bool = Field(description="Whether a prefix sets them apart, as in fair and unfair.")


class Synonym(NamedTuple):
    term: str
    relation: Relation  # synonym or abbreviation
    confidence: float


def synonyms_of(model: LoadedModel, term: str, min_confidence: float = CONFIDENT) -> list[Synonym]:
    """The synonyms, abbreviations and long forms of a word or term in any form, surest first.

    The glossary's pairs count even if the model has no row for one of their terms.
    """
    found = list(unstored_synonyms(model).get(term, ()))
    word, table = model.find(term), model.stored.relations
    if word is not None and table:
        for cell in cells_of(model, word).values():
            kind, confidence = table.kinds.item(cell), table.confidences.item(cell) / 100
            if kind in EQUIVALENT and confidence >= min_confidence:
                other = model.entries[table.others.item(cell)]
                found.append(Synonym(other, RELATION_NAMES[kind], confidence))
    return found


@per_model
def unstored_synonyms(model: LoadedModel) -> dict[str, list[Synonym]]:
    """The glossary's synonyms and abbreviations of which the model lacks a side, both ways."""
    found, recipe = defaultdict[str, list[Synonym]](list), model.manifest.recipe
    for term, other, relation in recipe.glossary if recipe else ():
        if other is None or relation not in ("synonym", "abbreviation"):
            continue
        if model.find(term) is None or model.find(other) is None:
            found[term].append(Synonym(other, relation, 1))
            found[other].append(Synonym(term, relation, 1))
    return dict(found)


def cells_of(model: LoadedModel, word: int) -> dict[int, int]:
    """From the head of each word that has a stored relation to this one, to the pair's cell."""
    forms, table = model.stored.forms, model.stored.relations
    if forms is None or table is None or word < 0:
        return {}
    cells = table.cells(forms.heads.item(word))
    heads = forms.heads.take(table.others[cells.start : cells.stop])
    return dict(zip(heads.tolist(), cells, strict=True))


def contrasts(model: LoadedModel, word: int) -> Callable[[int], bool]:
    """Whether the entry with an id is an opposite or a sibling, or the glossary rejects it."""
    forms, table = model.stored.forms, model.stored.relations
    if forms is None or table is None:
        return lambda other: False
    heads, kinds = forms.heads.data, table.kinds.data  # faster to index than numpy's arrays
    against = {head for head, cell in cells_of(model, word).items() if kinds[cell] in CONTRASTING}
    return lambda other: other >= 0 and heads[other] in against


def add_relations(
    model: LoadedModel, word: int, others: Sequence[int], described: Sequence[dict[str, Any]]
) -> None:
    """Give each dict its `relation`, `confidence` and any `opposite`, if the model has them."""
    forms, table, lists = model.stored.forms, model.stored.relations, model.stored.grouped_neighbors
    if forms is None or table is None or word < 0:
        return
    heads, kinds, cells = forms.heads.data, table.kinds.data, cells_of(model, word)
    related = {}
    if lists and table.listed is not None:
        # Backwards, so that a short list's padding cannot hide the last word of the vocabulary.
        listed = forms.heads.take(lists.ids[word, ::-1]).tolist()
        related = dict(zip(listed, table.listed[word, ::-1].tolist(), strict=True))
    related[heads[word]] = 100
    for other, fields in zip(others, described, strict=True):
        head = heads[other]
        if (cell := cells.get(head)) is None:
            fields["relation"], fields["confidence"] = "related", related.get(head, 0) / 100
            continue
        fields["relation"] = RELATION_NAMES[kinds[cell]]
        fields["confidence"] = table.confidences.item(cell) / 100
        if kinds[cell] == Kind.OPPOSITE:
            joined, negated = table.joined.item(cell), table.negated.item(cell)
            fields["opposite"] = {"joined": joined, "negated": negated}


def need_relations(model: LoadedModel) -> None:
    if model.stored.relations is None:
        raise Unanswerable(
            f"{model.label} has no relations, so it knows no opposites. Build it from text with "
            "--opposites, which the default recipe has."
        )
