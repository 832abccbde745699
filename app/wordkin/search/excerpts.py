"""The words and sentences of a passage that show why it was found."""

from typing import NamedTuple

from pydantic import BaseModel, Field

from wordkin.query.matching.text import Occurrence
from wordkin.query.matching.word_match import Match, kind_of
from wordkin.query.ranking.matches import Matches
from wordkin.query.ranking.sentences import sentence_spans
from wordkin.query.ranking.terms import Query
from wordkin.text.analysis import Analyzer
from wordkin.text.analysis import Field as IndexedField
from wordkin.text.language import Language


class MatchedWord(Match, Occurrence):
    start: int = Field(description="In code points, into the document's text.")
    query: str = Field(description="The word that was looked for.")


class Span(BaseModel):
    text: str
    start: int = Field(description="In code points, into the document's text.")
    end: int


class Found(NamedTuple):
    """A match in a passage's own text."""

    start: int
    end: int
    term: int
    match: float


def matches_by_passage(matches: Matches) -> dict[int, list[Found]]:
    """In order of place, and at one place the longest and best first."""
    own, found = matches.where(matches.field == IndexedField.TEXT), dict[int, list[Found]]()
    for term, match, passage, _, start, end in zip(*(one.tolist() for one in own), strict=True):
        found.setdefault(passage, []).append(Found(start, end, term, match))
    for in_passage in found.values():
        in_passage.sort(key=lambda one: (one.start, -one.end, -one.match))
    return found


def matched_words(
    analyzer: Analyzer, query: Query, text: str, offset: int, found: list[Found]
) -> list[MatchedWord]:
    """None overlaps another. `offset` is where `text` starts in its document."""
    words, done = [], 0
    for start, end, term, match in found:
        if start >= done:
            done = end
            words.append(
                MatchedWord(
                    word=analyzer.tokenizer.entry(text[start:end]),
                    start=offset + start,
                    end=offset + end,
                    kind=kind_of(match),
                    match=round(match, 6),
                    query=query.terms[term].word,
                )
            )
    return words


def best_span(
    language: Language, query: Query, text: str, found: list[Found], size: int
) -> tuple[int, int]:
    """Sentences of at most `size` characters together, or one longer, with most of the query."""
    if len(text) <= size:
        return 0, len(text)
    sentences = sentence_spans(language, text)

    def from_sentence(first: tuple[int, int]) -> tuple[int, int]:
        return first[0], max(first[1], *(end for _, end in sentences if end - first[0] <= size), 0)

    def merit(span: tuple[int, int]) -> tuple[float, int]:
        held = sorted(within(found, span), key=lambda one: one.match)
        best = {one.term: query.terms[one.term].weight * one.match for one in held}
        return round(sum(best.values()), 9), len(held)

    # It starts with a sentence that matches, since an answer tends to follow its subject.
    firsts = [span for span in sentences if within(found, span)] or sentences[:1]
    return max(map(from_sentence, firsts), key=merit)


def within(found: list[Found], span: tuple[int, int]) -> list[Found]:
    return [one for one in found if span[0] <= one.start and one.end <= span[1]]
