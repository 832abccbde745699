"""What the model adds to a query: synonyms and abbreviations, and words that are used alike."""

from collections.abc import Iterator, Sequence

import numpy as np

from wordkin.query.core.cache import recently_asked
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.core.relations import synonyms_of, unstored_synonyms
from wordkin.query.matching.text import WordIds
from wordkin.query.matching.traits import traits
from wordkin.query.matching.word_match import RELATED, VARIANT, acceptable, match_table
from wordkin.text.analysis import analyzer_of

CERTAIN = 0.8  # the match of an abbreviation, or of the glossary's synonym
_NEIGHBORS = 20
_LONGEST_TERM = 6  # words


def synonyms_in(model: LoadedModel, words: Sequence[str]) -> Iterator[tuple[int, int, str, float]]:
    """For each word or term `words[first:after]`: first, after, a synonym, and its match."""
    if model.stored.relations is None and not unstored_synonyms(model):
        return
    is_function_word = model.language.is_function_word
    for first in range(len(words)):
        for after in range(first + 1, min(first + _LONGEST_TERM, len(words)) + 1):
            is_one = after == first + 1
            if is_one or not (is_function_word(words[first]) or is_function_word(words[after - 1])):
                for synonym, match in _synonyms(model, " ".join(words[first:after])):
                    yield first, after, synonym, match


@recently_asked(2**14)
def _synonyms(model: LoadedModel, term: str) -> list[tuple[str, float]]:
    return [
        (
            synonym,
            CERTAIN if relation == "abbreviation" or confidence == 1 else RELATED * confidence,
        )
        for synonym, relation, confidence in synonyms_of(model, term)
    ]


@recently_asked(2**14)
def near_words(model: LoadedModel, word: str, digits: bool) -> list[tuple[tuple[str, ...], float]]:
    """The keys of its nearest neighbours that a reader would take for a match, and each match."""
    neighbors, known = model.stored.neighbors, model.ids.get(word)
    if neighbors is None or known is None:
        return []
    ids, word_ids = neighbors.ids[known, :_NEIGHBORS].astype(np.int64), WordIds(model)
    asked, near = traits(word_ids, np.array([known])), traits(word_ids, ids[ids >= 0])
    table = match_table(model, asked, near, digits=digits)
    places = np.flatnonzero(acceptable(model, asked, near, table) & (table < VARIANT)).tolist()
    sequence = analyzer_of(model.language).sequence
    return [(tuple(sequence(near.spellings[place])), table.item(place)) for place in places]
