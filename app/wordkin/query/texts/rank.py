"""Ordering passages by how well they answer a query."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from wordkin.arrays import Array, top
from wordkin.query.core.arguments import check_whole
from wordkin.query.core.loaded_model import Answer, LoadedModel
from wordkin.query.matching.terms import Query, QueryTerm, read_query
from wordkin.query.matching.text import Occurrence, PassageLike, WordIds, all_named, check_length
from wordkin.query.matching.word_match import VARIANT, Match, kind_of
from wordkin.query.texts.rank_matching import Found, Sections, find, lay_out, term_matches
from wordkin.query.texts.rank_meaning import subject_weights, support, topic_cosines, vector_cosines

MAX_CHARACTERS = 2_000_000  # of all passages together

# Set on TrecQA's training file and Cranfield, and checked on its other file and the Python FAQ.
_WEIGHTS = {"frequency": 1, "proximity": 0.75, "lead": 0.5, "meaning": 0.35, "topic": 2}
_SUPPORT_BONUS = 0.5


class Link(Match):
    query: Occurrence
    passage: Occurrence


class RankedPassage(BaseModel):
    index: int = Field(description="The passage's place in the request, from 0.")
    id: str | int | None
    score: float = Field(description="From 0 to 1, made of the figures below.")
    coverage: float = Field(description="The share of the query's weight that is matched.")
    proximity: float = Field(description="The coverage of the best run of eight words.")
    lead: float = Field(description="The coverage, with later words counting less.")
    frequency: float = Field(description="BM25, as a share of the most that the query can score.")
    meaning: float | None = Field(None, description="The cosine of the mean word vectors.")
    topic: float | None = Field(None, description="The cosine among the kept documents' topics.")
    support: float = Field(description="How far good passages agree with what this one adds.")
    aligned: list[Link] = Field(description="Each query word's best match, if that is a close one.")


class Ranking(Answer):
    terms: list[QueryTerm] = Field(description="The query's different words.")
    results: list[RankedPassage] = Field(description="Best first; equals keep their order.")


def rank(
    model: LoadedModel,
    query: str,
    passages: Iterable[PassageLike],
    *,
    k: int | None = None,
    consensus: bool = True,
    digits: bool = False,
) -> Ranking:
    """The best `k` passages, or all. Without `consensus`, no passage affects another's score."""
    check_whole("k", k)
    sent = all_named(passages, "passages")
    check_length([passage.text for passage in sent], MAX_CHARACTERS, "The passages together")
    word_ids = WordIds(model)
    asking = read_query(word_ids, query)
    sections = lay_out(word_ids, asking, [passage.text for passage in sent])
    table, worth_showing = term_matches(model, asking, sections.words, digits=digits)
    found = find(sections, table, asking.weights)

    of_sections = _figures(word_ids, asking, sections, found)
    figures = {name: np.maximum.reduceat(own, sections.firsts) for name, own in of_sections.items()}
    fit = _weighted_mean(figures)
    best, holders = _best_sections(sections, _weighted_mean(of_sections), found)
    figures["coverage"] = np.take_along_axis(found.matches, holders, 0) @ asking.weights
    asked = table.max(axis=0, initial=0) >= VARIANT
    figures["support"] = support(sections, asked, fit, best) if consensus else np.zeros(len(sent))
    bonus = 1 + _SUPPORT_BONUS * figures["support"]
    figures["score"] = (fit * bonus / bonus.max(initial=1)).round(6)

    shown = {name: values.astype(np.float64).round(6).tolist() for name, values in figures.items()}
    links_of = _links(asking, sections, found, worth_showing)
    results = [
        {"index": index, "id": sent[index].id, "aligned": list(links_of(holders[index]))}
        | {name: values[index] for name, values in shown.items()}
        for index in top(figures["score"], k or len(sent)).tolist()
    ]
    answer = {"model": model.label, "terms": asking.terms, "results": results}
    return Ranking.model_validate(answer)


def _figures(word_ids: WordIds, query: Query, sections: Sections, found: Found) -> dict[str, Array]:
    """Those that the model can give, for each section."""
    model, subjects = word_ids.model, subject_weights(word_ids.model, query.traits)
    figures = {
        "proximity": found.proximity,
        "lead": found.leads @ query.weights,
        "frequency": found.frequencies @ subjects / (subjects.sum() or 1),
    }
    if model.stored.vectors is not None:
        figures["meaning"] = vector_cosines(word_ids, query.traits, sections)
    if index := model.stored.search:
        figures["topic"] = topic_cosines(model, index, query.traits, sections)
    return figures


def _weighted_mean(figures: dict[str, Array]) -> Array:
    names = [name for name in _WEIGHTS if name in figures]
    weights = [_WEIGHTS[name] for name in names]
    return np.asarray(np.average([figures[name] for name in names], axis=0, weights=weights))


def _best_sections(sections: Sections, fit: Array, found: Found) -> tuple[Array, Array]:
    """Each passage's best section, and for each term the best of those that match it most."""
    firsts = sections.firsts
    holders = np.zeros((len(firsts), found.matches.shape[1]), np.int64)
    for term, matches in enumerate(found.matches.T):
        holders[:, term] = np.lexsort((-fit, -matches, sections.passage))[firsts]
    return np.lexsort((-fit, sections.passage))[firsts], holders


def _links(
    query: Query, sections: Sections, found: Found, worth_showing: Array
) -> Callable[[Array], Iterator[dict[str, Any]]]:
    """Gives a passage's links, as the fields of `Link`, from the section that holds each term."""
    terms = [Occurrence(word=term.word, start=term.start, end=term.end) for term in query.terms]

    def links_of(holders: Array) -> Iterator[dict[str, Any]]:
        cells = holders, np.arange(len(terms))
        best = zip(found.matches[cells].tolist(), found.tokens[cells].tolist(), strict=True)
        for term, (match, token) in enumerate(best):
            if match and worth_showing[term, sections.column[token]]:
                places = {"query": terms[term], "passage": sections.tokens[token]._asdict()}
                yield {"kind": kind_of(match), "match": round(match, 6), **places}

    return links_of
