"""How large a collection is, and how far it has moved from what a version was built from."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel, Field

from wordkin.collection.collection import HasModel, find_collection
from wordkin.collection.store import Collection


class Drift(BaseModel):
    added: int = Field(description="Documents that this version has not learnt from.")
    changed: int
    removed: int
    share: float = Field(description="Those three, of all documents then and now: from 0 to 1.")


class CollectionFigures(BaseModel):
    documents: int
    passages: int
    unencoded: int | None = Field(
        description="Passages that are found only by their words as yet. Null without an encoder."
    )
    drift: Drift = Field(description="`wordkin build --from-documents` brings it to 0.")


class _Moment(NamedTuple):
    revision: str
    last_vector: int


def figures_of(model: HasModel) -> CollectionFigures | None:
    if (collection := find_collection(model)) is None:
        return None
    with collection.database.reading() as stored:
        moment = _Moment(stored.state.revision, stored.last_vector())
    encoder = model.stored.encoder
    return _figures(collection, model.stored.version, encoder and encoder.settings.id, moment)


@lru_cache(16)
def _figures(
    collection: Collection, version: str, encoder: str | None, moment: _Moment
) -> CollectionFigures:
    with collection.database.reading() as stored:
        then, now = stored.learnt(version), stored.generations()
        unencoded = len(stored.unencoded(encoder)) if encoder else None
    kept = int(np.isin(now[:, 0], then[:, 0]).sum())
    same = int(np.isin(now[:, 1], then[:, 1]).sum())
    everything = len(then) + len(now) - kept
    drift = Drift(
        added=len(now) - kept,
        changed=kept - same,
        removed=len(then) - kept,
        share=round((everything - same) / max(everything, 1), 6),
    )
    return CollectionFigures(
        documents=len(now), passages=stored.state.passages, unencoded=unencoded, drift=drift
    )
