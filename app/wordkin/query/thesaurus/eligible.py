"""Which words are worth adding to a search."""

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import Unanswerable
from wordkin.query.core.arguments import check_whole
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.text.language import Language


def frequent_enough(model: LoadedModel, ids: Array, min_count: int | None) -> Array:
    if min_count is None:
        return np.ones(ids.shape, bool)
    check_whole("min_count", min_count, 0)
    counts = model.stored.vocabulary.counts
    if counts is None:
        raise Unanswerable(f"{model.label} was imported and has no counts. Leave min_count out.")
    enough: Array = counts[ids] >= min_count
    return enough


def searchable(word: str, language: Language, *, digits: bool = False) -> bool:
    """No function word and no `--`; nor numbers and codes, which lie close and are no synonyms."""
    if language.is_function_word(word.lower()) or not any(map(str.isalnum, word)):
        return False
    return word.isprintable() and (digits or not any(map(str.isdigit, word)))
