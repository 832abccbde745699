"""What the model adds to a query: synonyms and abbreviations, and words that are used alike."""

from collections.abc import Iterator, Sequence

import numpy as np

from wordkin.query.core.cache import per_model, recently_asked
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.core.relations import synonyms_of, unstored_synonyms
from wordkin.query.matching.text import WordIds
from wordkin.query.matching.traits import traits
from wordkin.query.matching.word_match import RELATED, VARIANT, acceptable, match_table
from wordkin.store.relations import CONFIDENT, EQUIVALENT
from wordkin.text.analysis import analyzer_of

CERTAIN = 0.8  # the match of an abbreviation, or of the glossary's synonym
_NEIGHBORS = 20
_LONGEST_TERM = 6  # words


def synonyms_in(model: LoadedModel, words: Sequence[str]) -> Iterator[tuple[int, int, str, float]]:
    """For each word or term `words[first:after]`: first, after, a synonym, and its match."""
    outlines, beginnings = _outlines(model), list(map(_outline, words))
    for first in range(len(words)):
        for after in range(first + 1, min(first + _LONGEST_TERM, len(words)) + 1):
            outline = " ".join(beginnings[first:after])
            if outline in outlines or " " not in outline:
                for synonym, match in _synonyms(model, " ".join(words[first:after])):
                    yield first, after, synonym, match


@per_model
def _outlines(model: LoadedModel) -> set[str]:
    """Of the terms that have synonyms. To look up every run of a query's words would be slow."""
    terms, table = list(unstored_synonyms(model)), model.stored.relations
    if table:
        sure = np.isin(table.kinds, EQUIVALENT) & (table.confidences >= CONFIDENT * 100 - 0.5)
        terms += [model.entries[word] for word in np.unique(table.words[sure]).tolist()]
    return set(map(_outline, terms))


def _outline(term: str) -> str:
    """What a term's forms share: "wri ahe log"."""
    return " ".join(word[:3] for word in term.lower().replace("-", " ").split())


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
