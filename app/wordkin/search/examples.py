"""The concordance: sentences that use a word or term, or two together."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple

import tantivy
from pydantic import Field

from wordkin.collection.collection import collection_of
from wordkin.collection.database import Passage
from wordkin.collection.filters import Filter
from wordkin.collection.snapshot import Snapshot
from wordkin.errors import InputError
from wordkin.query.core.loaded_model import Answer, LoadedModel
from wordkin.query.matching.text import check_length
from wordkin.query.matching.word_match import VARIANT
from wordkin.query.ranking.matches import Tokens, find_matches
from wordkin.query.ranking.sentences import sentence_spans
from wordkin.query.ranking.terms import MAX_QUERY_CHARACTERS, Query, Term
from wordkin.search.answers import Page
from wordkin.search.excerpts import (
    Found,
    MatchedWord,
    Span,
    matched_words,
    matches_by_passage,
    within,
)
from wordkin.search.retrieval import all_of, any_of, phrase_query
from wordkin.text.analysis import Analyzer, analyzer_of

_FIRST_DEPTH = 100  # passages, among whose sentences the most readable come first
_READABLE = range(40, 251)  # characters


class Example(Span):
    id: str = Field(description="The document's.")
    title: str | None
    anchor: str | None = Field(description="The fragment of a link to its passage.")
    matched: list[MatchedWord]


class Examples(Answer):
    words: list[str]
    examples: list[Example]


class _Sentence(NamedTuple):
    passage: Passage
    start: int
    end: int
    found: list[Found]


def examples(
    model: LoadedModel,
    word: str | Sequence[str],
    k: int = 10,
    *,
    offset: int = 0,
    filter: Filter | None = None,
) -> Examples:
    """`word` is a word or a term, which is found in any form, or a list of two."""
    page, analyzer = Page(k, offset, None), analyzer_of(model.language)
    typed = [word] if isinstance(word, str) else list(word)
    check_length(typed, MAX_QUERY_CHARACTERS, "The words together")
    if len(typed) not in (1, 2):
        raise InputError(
            f"Give one word or term, or two that a sentence must both use, not {len(typed)}."
        )
    query = Query("", [_term(analyzer, one) for one in typed], [])
    with collection_of(model).snapshot() as snapshot:
        sentences = _sentences(snapshot, analyzer, query, snapshot.where(filter))
        wanted = list(islice(sentences, page.offset, page.offset + page.k))
    found = [
        Example(
            id=passage.id,
            title=passage.title,
            anchor=passage.anchor,
            text=passage.text[start:end],
            start=passage.start + start,
            end=passage.start + end,
            matched=matched_words(analyzer, query, passage.text, passage.start, matches),
        )
        for passage, start, end, matches in wanted
    ]
    return Examples(model=model.label, words=[term.word for term in query.terms], examples=found)


def _term(analyzer: Analyzer, typed: str) -> Term:
    term, words = Term(analyzer.tokenizer.entry(typed), 0, len(typed), {}), analyzer.words(typed)
    if len(words) != 1 or len(words[0].sequence) > 1:
        term.add(tuple(analyzer.sequence(typed)), VARIANT)
    if len(words) == 1:
        term.add((words[0].whole.key,), VARIANT)
    return term


def _sentences(
    snapshot: Snapshot, analyzer: Analyzer, query: Query, where: tantivy.Query | None
) -> Iterator[_Sentence]:
    """All of them, in an order that does not depend on how many are taken."""
    wanted = all_of([any_of(list(map(phrase_query, term.forms))) for term in query.terms])
    assert wanted
    done: set[int] = set()
    for step in count():
        passages = snapshot.search(wanted, _FIRST_DEPTH * 2**step, where).passages.tolist()
        if not (new := [number for number in passages if number not in done]):
            return
        done.update(new)
        found = matches_by_passage(find_matches(query.terms, Tokens.of(snapshot.tokens(new))))
        places = [place for place, own in found.items() if _has_all(query, own)]
        yield from _readable_first(
            [
                _Sentence(passage, *span, own)
                for place, passage in zip(
                    places, snapshot.passages(new[p] for p in places), strict=True
                )
                for span in sentence_spans(analyzer.language, passage.text)
                if _has_all(query, own := within(found[place], span))
            ]
        )


def _has_all(query: Query, found: list[Found]) -> bool:
    return len({one.term for one in found}) == len(query.terms)


def _readable_first(sentences: list[_Sentence]) -> list[_Sentence]:
    """Prose before headings and code, and one from each document before a second from any."""
    seen, keys = Counter[tuple[int, int]](), []
    for passage, start, end, found in sentences:
        text = passage.text[start:end]
        is_prose = not (
            text[0].islower() or text[-1].isalnum() or text[-1] in ";){}" or "\t" in text
        )
        stands_alone = all(not _in_name(passage.text, one) for one in found)
        faults = 2 * (not is_prose) + (len(text) not in _READABLE) + (not stands_alone)
        seen[faults, passage.document] += 1
        keys.append((faults, seen[faults, passage.document]))
    return [sentences[place] for place in sorted(range(len(keys)), key=keys.__getitem__)]


def _in_name(text: str, found: Found) -> bool:
    """As "size" is in max_size and maxSize."""
    around = text[max(found.start - 1, 0) : found.start] + text[found.end : found.end + 1]
    return any(character == "_" or character.isalnum() for character in around)
