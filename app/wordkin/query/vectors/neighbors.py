"""A neighbour as answers show it."""

from typing import Annotated

from pydantic import BaseModel, Field

from wordkin.arrays import Array
from wordkin.query.core.loaded_model import LoadedModel, unless_none
from wordkin.query.core.relations import Confidence, Opposition, WhichRelation

OtherForms = Annotated[list[str] | None, unless_none("In a grouped list: this word's other forms.")]


class Neighbor(BaseModel):
    word: str
    score: float
    count: int | None = Field(description="Occurrences in the corpus; null for imported vectors.")
    forms: OtherForms = None
    relation: WhichRelation = None
    confidence: Confidence = None
    opposite: Annotated[Opposition | None, unless_none("If that is the relation.")] = None


def named_neighbors(model: LoadedModel, ids: Array, scores: Array) -> list[Neighbor]:
    return [
        Neighbor(word=model.entries[word], score=score, count=model.count_of(word))
        for word, score in zip(ids.tolist(), scores.tolist(), strict=True)
    ]
