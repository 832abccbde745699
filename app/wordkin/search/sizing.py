"""Bringing an indexed passage to the size that a caller wants, around its best sentence."""

import re
from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from wordkin.collection.database import Passage
from wordkin.query.ranking import scoring
from wordkin.query.ranking.matches import Tokens
from wordkin.query.ranking.sentences import sentence_spans
from wordkin.readers.passages import LONGEST_PASSAGE
from wordkin.search.excerpts import Span
from wordkin.search.retrieval import Retrieval
from wordkin.text.analysis import Field, analyzer_of

Sentence = tuple[int, int]  # its start and end in the document


class Cutter:
    """For the passages of one answer, best first. It gives no sentence twice."""

    def __init__(self, retrieval: Retrieval, size: int) -> None:
        self._retrieval, self._size = retrieval, size
        self._given: dict[int, set[Sentence]] = {}  # by document

    def cut(self, passage: Passage) -> tuple[Span, Span] | None:
        """The text and its best sentence, or None if better passages have most of it."""
        given = self._given.setdefault(passage.document, set())
        own = [one for one in self._sentences(passage) if one not in given]
        if not own or 2 * (own[-1][1] - own[0][0]) < len(passage.text):
            return None
        section = self._section_around(passage)
        sentences = [one for piece in section for one in self._sentences(piece)]
        best = self._best_sentence(passage, own)
        first = last = sentences.index(best)
        # The passage's own sentences first, then its neighbours', each the nearest first.
        for free in (set(own), set(sentences) - given):
            first, last = self._grown(sentences, first, last, free)
        given.update(sentences[first : last + 1])
        start, end = sentences[first][0], sentences[last][1]
        if passage.start <= start and end <= passage.end:
            return _span(passage, (start, end)), _span(passage, best)
        text = self._retrieval.snapshot.text(passage.document)[start:end]
        return Span(text=text, start=start, end=end), _span(passage, best)

    def _grown(
        self, sentences: list[Sentence], first: int, last: int, free: set[Sentence]
    ) -> tuple[int, int]:
        def fits(first: int, last: int) -> bool:
            return sentences[last][1] - sentences[first][0] <= self._size

        while True:
            before = first, last
            if last + 1 < len(sentences) and sentences[last + 1] in free and fits(first, last + 1):
                last += 1
            if first and sentences[first - 1] in free and fits(first - 1, last):
                first -= 1
            if (first, last) == before:
                return before

    def _sentences(self, passage: Passage) -> Iterator[Sentence]:
        """One that is longer than the size comes in pieces, cut at spaces where it has any."""
        piece = re.compile(rf"(?s)\S.{{0,{self._size - 1}}}(?<=\S)(?!\S)|\S{{1,{self._size}}}")
        for start, end in sentence_spans(self._retrieval.model.language, passage.text):
            for found in piece.finditer(passage.text, start, end):
                yield passage.start + found.start(), passage.start + found.end()

    def _section_around(self, passage: Passage) -> list[Passage]:
        """In order: the passage, and those within reach in its section or a later subsection."""
        reach, depth = 2 * self._size // LONGEST_PASSAGE + 1, len(passage.headings)
        numbers = list(range(passage.number - reach, passage.number + reach + 1))
        same = {
            one.number: one
            for one in self._retrieval.snapshot.stored.existing_passages(numbers)
            if one.document == passage.document
            and one.headings[: depth if one.number > passage.number else None] == passage.headings
        }
        before = list(takewhile(same.__contains__, numbers[reach - 1 :: -1]))
        after = takewhile(same.__contains__, numbers[reach:])
        return [same[number] for number in (*before[::-1], *after)]

    def _best_sentence(self, passage: Passage, sentences: list[Sentence]) -> Sentence:
        """No heading, if it has anything else. Nor does one win by repeating the heading."""
        model, query = self._retrieval.model, self._retrieval.query
        labels = [passage.title or "", *passage.headings]
        texts, label = {one: _span(passage, one).text for one in sentences}, " ".join(labels)
        body = [one for one in sentences if " ".join(texts[one].split()) not in label] or sentences
        entry, heading = analyzer_of(model.language).entry, (Field.HEADING, labels[-1])
        tokens = Tokens.of([entry([heading, (Field.TEXT, texts[one])]).tokens for one in body])
        scores = scoring.score_of(scoring.passage_figures(model, query, tokens)[1])
        return body[int(np.argmax(scores))]


def _span(passage: Passage, sentence: Sentence) -> Span:
    start, end = sentence
    text = passage.text[start - passage.start : end - passage.start]
    return Span(text=text, start=start, end=end)
