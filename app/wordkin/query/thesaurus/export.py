"""The confident synonyms and the abbreviations, for a search engine or for review."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wordkin.query.core.arguments import check_choice, check_number, check_whole
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.core.relations import RELATION_NAMES, unstored_synonyms
from wordkin.query.thesaurus.eligible import frequent_enough, searchable
from wordkin.query.thesaurus.lucene import survives_analysis
from wordkin.readers.glossary import COLUMNS, as_text_cell
from wordkin.recipe import Forms, Relation
from wordkin.store.relations import CONFIDENT, EQUIVALENT, Origin, Relations

_SYNTAX = re.compile(r"[\\,#]|=(?=>)")


class Link(NamedTuple):
    """A search for `term` should also find `other`."""

    term: str
    other: str
    relation: Relation
    confidence: float


def synonym_links(
    model: LoadedModel,
    table: Relations,
    *,
    min_confidence: float = CONFIDENT,
    min_score: float | None = None,
    min_count: int | None = None,
    k: int = 5,
    digits: bool = False,
) -> list[Link]:
    """Each term's, surest first, and common terms first. The glossary's pass every filter.

    `other` is always in the corpus. `term` may be a prior's general word if `min_count` is 0.
    """
    check_whole("k", k)
    check_number("min_confidence", min_confidence, 0, 1)
    check_number("min_score", min_score, -1, 1)
    cells = np.flatnonzero(np.isin(table.kinds, EQUIVALENT))
    words, others, origins = table.words[cells], table.others[cells], table.origins[cells]
    in_corpus = model.manifest.corpus_words or len(model.entries)  # a prior alone has no corpus
    passes = (words < in_corpus) | (min_count == 0)
    passes &= frequent_enough(model, words, min_count) & frequent_enough(model, others, min_count)
    passes &= table.confidences[cells] / 100 >= min_confidence
    kept = (passes | (origins == Origin.GLOSSARY)) & (others < in_corpus)
    links = defaultdict[str, list[Link]](list)
    for cell, word, other, origin in np.column_stack([cells, words, others, origins])[
        kept
    ].tolist():
        pair = model.entries[word], model.entries[other]
        if origin != Origin.GLOSSARY:
            scored = origin == Origin.SCORER
            if not all(
                searchable(one, model.language, digits=digits or not scored) for one in pair
            ):
                continue
            far = (
                min_score is not None
                and model.dense.unit[word] @ model.dense.unit[other] < min_score
            )
            if len(links[pair[0]]) >= k or (scored and far):
                continue
        relation = RELATION_NAMES[table.kinds.item(cell)]
        links[pair[0]].append(Link(*pair, relation, table.confidences.item(cell) / 100))
    for term, synonyms in unstored_synonyms(model).items():
        for synonym in synonyms:
            if (found := model.find(synonym.term)) is not None and found < in_corpus:
                links[term].append(Link(term, *synonym))
    return [link for own in links.values() for link in own]


def solr_lines(
    model: LoadedModel, links: Sequence[Link], forms: Forms | None = None
) -> Iterator[str]:
    """A comment, then `term => term, other, ...`, as Elasticsearch and OpenSearch read it too.

    `forms="all"` spells out the inflections, for an engine that does not stem.
    """
    check_choice("forms", forms, Forms)

    def spellings(term: str) -> list[str]:
        groups, word = model.stored.forms, model.ids.get(term)
        found = [term]
        if forms == "all" and groups and word is not None:
            found += [model.entries[form] for form in groups.members(word) if model.count_of(form)]
        return [one for one in found if survives_analysis(one, model.language.code)]

    rules = defaultdict[str, list[str]](list)
    for link in links:
        if others := spellings(link.other):
            own = spellings(link.term)
            for term in own:
                rules[term] += [*own, *others]
    yield f"# Synonyms and abbreviations from {model.label}"
    for term, others in rules.items():
        # `a => b` alone would replace a, and texts that hold a would no longer be found.
        terms = [_SYNTAX.sub(r"\\\g<0>", one) for one in dict.fromkeys([term, *others])]
        yield f"{terms[0]} => {', '.join(terms)}"


def csv_lines(model: LoadedModel, links: Sequence[Link]) -> Iterator[str]:
    """A header, and then each pair once. `--glossary` reads such a file."""

    def count(term: str) -> int | None:
        return 0 if (word := model.find(term)) is None else model.count_of(word)

    # Without the byte-order mark, Excel would not take the file for UTF-8.
    yield "\ufeff" + _csv_line([*COLUMNS, "confidence", "term count", "other count"])
    pairs = {frozenset(link[:2]): link for link in reversed(links)}
    for term, other, relation, confidence in sorted(pairs.values(), key=_review_order):
        cells = as_text_cell(term), as_text_cell(other), relation, confidence
        yield _csv_line([*cells, count(term), count(other)])


def _review_order(link: Link) -> tuple[str, float, str, str]:
    return link.relation, -link.confidence, link.term, link.other


def _csv_line(cells: Sequence[object]) -> str:
    """All text is quoted, so that no spreadsheet splits it at a semicolon or a space."""
    line = io.StringIO()
    csv.writer(line, lineterminator="", quoting=csv.QUOTE_NONNUMERIC).writerow(cells)
    return line.getvalue()
