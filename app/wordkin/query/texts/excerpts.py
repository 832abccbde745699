"""The few sentences of a passage that show why a search found it."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from pydantic import BaseModel, Field

from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.matching.text import Occurrence
from wordkin.query.matching.word_match import Match, kind_of
from wordkin.query.texts.search_terms import Term
from wordkin.text.compounds import part_tokens
from wordkin.text.tokenizer import Token, Tokenizer

_CHARACTERS = 600  # at most, unless one sentence is longer
_SPACE = re.compile(r"\s")


class MatchedWord(Match, Occurrence):
    start: int = Field(description="In code points, into the document's text.")
    query: str = Field(description="The word that was looked for.")


class Excerpt(BaseModel):
    text: str
    start: int = Field(description="In code points, into the document's text.")
    end: int
    matched: list[MatchedWord] = Field(description="In order; none where only the topic matched.")


class Wanted(NamedTuple):
    query: str
    match: float
    weight: float


def wanted_words(terms: list[Term], weights: list[float]) -> dict[str, Wanted]:
    """For each word of the documents that matches, the term that it matches best."""
    wanted: dict[str, Wanted] = {}
    for term, weight in zip(terms, weights, strict=True):
        for form, match in term.forms.items():
            if form not in wanted or match > wanted[form].match:
                wanted[form] = Wanted(term.word, match, weight)
    return wanted


def best_excerpt(
    model: LoadedModel, passage: str, offset: int, wanted: dict[str, Wanted]
) -> Excerpt:
    """`offset` is where the passage starts in its document."""
    found = _occurrences(model.tokenizer, passage, wanted)
    ends = list(accumulate(map(len, model.language.sentences(passage)))) or [len(passage)]

    def within(span: tuple[int, int]) -> list[Token]:
        return [token for token in found if span[0] <= token.start and token.end <= span[1]]

    def merit(span: tuple[int, int]) -> tuple[float, int]:
        held = [wanted[token.word] for token in within(span)]
        return sum({word.query: word.weight for word in held}.values()), len(held)

    # An excerpt starts with a sentence that matches, since an answer tends to follow its subject.
    starts = {max([0, *(end for end in ends if end <= token.start)]) for token in found} or {0}
    start, end = max((_sentences_from(start, ends) for start in sorted(starts)), key=merit)
    text = passage[start:end].strip()
    matched = [_matched(token, offset, wanted[token.word]) for token in within((start, end))]
    start = offset + passage.index(text, start)
    return Excerpt(text=text, start=start, end=start + len(text), matched=matched)


def _occurrences(tokenizer: Tokenizer, text: str, wanted: dict[str, Wanted]) -> list[Token]:
    """Tokenising is slow, so only the runs between spaces that contain a wanted word are read."""
    runs = _SPACE.split(text)
    spelt, before = tokenizer.normalize("\n".join(runs)), [0, *accumulate(map(len, runs))]
    numbers = {spelt.count("\n", 0, place) for word in wanted for place in _places(word, spelt)}
    return [
        Token(word, before[number] + number + start, before[number] + number + end)
        for number in sorted(numbers)
        for word, start, end in _wanted_tokens(tokenizer, runs[number], wanted)
    ]


def _places(word: str, text: str) -> Iterator[int]:
    place = -1
    while (place := text.find(word, place + 1)) >= 0:
        yield place


def _wanted_tokens(tokenizer: Tokenizer, text: str, wanted: dict[str, Wanted]) -> Iterator[Token]:
    for token in tokenizer.tokens(text):
        pieces = [token] if token.word in wanted else part_tokens(tokenizer, text, token)
        yield from (piece for piece in pieces if piece.word in wanted)


def _sentences_from(start: int, ends: list[int]) -> tuple[int, int]:
    later = [end for end in ends if end > start] or [start]
    return start, max((end for end in later if end - start <= _CHARACTERS), default=later[0])


def _matched(token: Token, offset: int, wanted: Wanted) -> MatchedWord:
    return MatchedWord(
        word=token.word,
        start=offset + token.start,
        end=offset + token.end,
        kind=kind_of(wanted.match),
        match=round(wanted.match, 6),
        query=wanted.query,
    )
