"""The corpus's key words and multi-word terms."""

import numpy as np
from pydantic import BaseModel, Field

from wordkin.arrays import Array
from wordkin.errors import InputError, Unanswerable
from wordkin.query.core.arguments import check_whole
from wordkin.query.core.cache import per_model
from wordkin.query.core.loaded_model import Answer, LoadedModel
from wordkin.store.parts import Terms


class KeyTerm(BaseModel):
    term: str
    count: int = Field(description="Occurrences in the corpus; of a multi-word term, in any form.")
    documents: int = Field(description="Documents that hold it.")
    score: float = Field(description="Keyness: frequent here, and rare in general language.")
    abbreviation: str | None = Field(description="Its short form, if the text defines one.")
    long_form: str | None = Field(description="What it stands for, if the text defines that.")


class KeyTerms(Answer):
    total: int = Field(description="How many key terms have that many words.")
    terms: list[KeyTerm]


def terms(
    model: LoadedModel,
    k: int = 10,
    *,
    offset: int = 0,
    min_words: int = 1,
    max_words: int | None = None,
) -> KeyTerms:
    """The key terms, best first, after skipping `offset` of them."""
    check_whole("k", k)
    check_whole("offset", offset, 0)
    check_whole("min_words", min_words)
    check_whole("max_words", max_words)
    if max_words is not None and max_words < min_words:
        raise InputError(f"max_words ({max_words}) is less than min_words ({min_words}).")
    stored, lengths, vocabulary = _stored(model), _lengths(model), model.stored.vocabulary
    assert vocabulary.counts is not None and vocabulary.document_counts is not None
    fits = lengths >= min_words
    places = np.flatnonzero(fits if max_words is None else fits & (lengths <= max_words))
    page = places[min(offset, len(places)) :][: min(k, len(places))]
    short_forms, long_forms = _definitions(model)
    listed = [
        KeyTerm(
            term=model.entries[id],
            count=vocabulary.counts.item(id),
            documents=vocabulary.document_counts.item(id),
            score=round(score, 4),
            abbreviation=short_forms.get(id),
            long_form=long_forms.get(id),
        )
        for id, score in zip(
            stored.key_terms[page].tolist(), stored.keyness[page].tolist(), strict=True
        )
    ]
    return KeyTerms(model=model.label, total=len(places), terms=listed)


def _stored(model: LoadedModel) -> Terms:
    if model.stored.terms is None:
        raise Unanswerable(
            f"{model.label} has no key terms. Build it from text, with the default recipe or "
            "with --phrases."
        )
    return model.stored.terms


@per_model
def _lengths(model: LoadedModel) -> Array:
    """Of the key terms, in words."""
    ids = _stored(model).key_terms.tolist()
    return np.array([model.entries[id].count(" ") + 1 for id in ids], np.int64)


@per_model
def _definitions(model: LoadedModel) -> tuple[dict[int, str], dict[int, str]]:
    """Each long form's best short form, and each short form's best long form."""
    pairs, entries = _stored(model).abbreviations[::-1].tolist(), model.entries
    return (
        {long: entries[short] for short, long in pairs},
        {short: entries[long] for short, long in pairs},
    )
