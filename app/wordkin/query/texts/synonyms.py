"""A synonyms file in Solr's format, which Elasticsearch and OpenSearch read too."""

import re
from collections.abc import Iterator
from itertools import filterfalse

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import Unanswerable
from wordkin.formulas.listing import NO_GROUP, first_of_each
from wordkin.query.core.arguments import check_number, check_whole
from wordkin.query.core.forms import chosen_forms, heads_of
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.core.relations import contrasts
from wordkin.query.matching.calibration import calibration, has_digit, typical_words
from wordkin.query.texts.lucene import survives_analysis
from wordkin.recipe import Forms
from wordkin.store.parts import Neighbors
from wordkin.text.language import Language

_CLOSE_IN_ANY_MODEL = 0.9
_SAMPLE = 600
_SYNTAX = re.compile(r"[\\,#]|=(?=>)")


def synonym_lines(
    model: LoadedModel,
    *,
    min_score: float | None = None,
    min_count: int | None = None,
    k: int = 5,
    digits: bool = False,
    forms: Forms | None = None,
) -> Iterator[str]:
    """A comment, then a rule `word => word, other, ...` for each word that has synonyms.

    Lines have no line end. `min_score` is a cosine: by default, that of a typical word of this
    model with its nearest neighbour. Arguments are checked before the first line is asked for.
    """
    check_whole("k", k)
    check_number("min_score", min_score, -1, 1)
    grouped = chosen_forms(model, forms) == "grouped"
    neighbors = _grouped_table(model) if grouped else _neighbor_table(model)
    if min_score is None:
        close = _typical_best(model, neighbors) if grouped else calibration(model).close
        min_score = min(close, _CLOSE_IN_ANY_MODEL)
    eligible = frequent_enough(model, np.arange(len(model.entries)), min_count)
    eligible &= [searchable(word, model.language, digits=digits) for word in model.entries]
    eligible &= [survives_analysis(word, model.language.code) for word in model.entries]
    return _lines(model, neighbors, eligible, min_score, k)


def _neighbor_table(model: LoadedModel) -> Neighbors:
    _ = model.dense  # its error names the remedy
    if model.stored.neighbors is None:
        raise Unanswerable(f"{model.label} has no table of neighbours. Build it again.")
    return model.stored.neighbors


def _grouped_table(model: LoadedModel) -> Neighbors:
    if stored := model.stored.grouped_neighbors:
        return stored
    table, heads = _neighbor_table(model), heads_of(model, np.arange(len(model.entries)))
    groups = np.where(heads[table.ids] == heads[:, None], NO_GROUP, heads[table.ids])
    return Neighbors(np.where(first_of_each(groups), table.ids, -1), table.scores)


def _typical_best(model: LoadedModel, neighbors: Neighbors) -> float:
    sample = typical_words(model, _SAMPLE)
    scores = np.where(neighbors.ids[sample] >= 0, neighbors.scores[sample], 0)
    return float(np.median(scores.max(axis=1)))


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
    """Whether it is worth adding to a search: no function word, and no `--`."""
    if language.is_function_word(word.lower()) or not any(map(str.isalnum, word)):
        return False
    return word.isprintable() and (digits or not has_digit(word))


def _lines(
    model: LoadedModel, neighbors: Neighbors, eligible: Array, min_score: float, k: int
) -> Iterator[str]:
    yield f"# Synonyms from {model.label}: at most {k} a word, cosine {min_score:.3f} or more"
    kept = (neighbors.ids >= 0) & (neighbors.scores >= min_score) & eligible[neighbors.ids]
    for word in np.flatnonzero(eligible & kept.any(axis=1)).tolist():
        near = neighbors.ids[word, kept[word]].tolist()
        if others := list(filterfalse(contrasts(model, word), near))[:k]:
            # `a => b` alone would replace a, and texts that hold a would no longer be found.
            terms = [_escaped(model.entries[i]) for i in (word, *others)]
            yield f"{terms[0]} => {', '.join(terms)}"


def _escaped(term: str) -> str:
    return _SYNTAX.sub(r"\\\g<0>", term)
