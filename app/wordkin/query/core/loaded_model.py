"""What every question starts from: a model, and the way from typed text to its words."""

from functools import cached_property, partial
from operator import is_
from typing import Any

import numpy as np
from pydantic import BaseModel, Field
from rapidfuzz import process
from rapidfuzz.distance import OSA

from wordkin.arrays import Array
from wordkin.encoder.encoders import CrossEncoder, Encoder
from wordkin.errors import Unanswerable, UnknownWord
from wordkin.store.model import Model
from wordkin.store.parts import Vectors
from wordkin.text.imported import ImportedWords
from wordkin.text.terms import LONGEST_TERM, TermFinder, join_terms
from wordkin.text.tokenizer import Token

_LONGEST_MERGED = 3  # words
_SUGGESTIONS, _COMPLETIONS = 5, 2
_SHORTEST_COMPLETED = 3  # letters
_SUGGEST_AMONG = 200_000  # the most frequent words, so that a miss stays cheap on a huge model


def unless_none(description: str) -> Any:
    """A field that an answer's JSON has only where it applies."""
    return Field(description=description, exclude_if=partial(is_, None))  # faster than a lambda


class Answer(BaseModel):
    model: str = Field(description="The version that answered, as NAME@VERSION.")


class LoadedModel:
    def __init__(self, model: Model) -> None:
        self.stored = model
        self.label = model.label
        self.manifest = model.manifest
        self.tokenizer = model.manifest.tokenizer
        self.language = model.manifest.language
        self.entries = model.vocabulary.words
        self.ids = model.vocabulary.ids
        respells = self.manifest.recipe is None and not self.manifest.exact_spellings
        self._imported = ImportedWords(self.ids, self.language) if respells else None

    def find(self, word: str) -> int | None:
        """The id of a word as someone typed it, or of a multi-word term in any form, or None."""
        if (found := self.ids.get(word.strip())) is not None:
            return found
        if (found := self.ids.get(self.tokenizer.entry(word))) is not None:
            return found
        # The corpus's "U.S." became "u.s". A word that would lose more than punctuation is unknown.
        if self.manifest.recipe and not word.rstrip().endswith(("+", "#")):
            return self._terms.find(" ".join(self.tokenizer.words(word)))
        return self.ids.get(self._imported.commonest(word)) if self._imported else None

    def id_of(self, word: str) -> int:
        found = self.find(word)
        if found is None:
            raise UnknownWord(word, self.suggestions(word))
        return found

    def count_of(self, word: int) -> int | None:
        """None for imported vectors."""
        counts = self.stored.vocabulary.counts
        return None if counts is None else counts.item(word)

    def suggestions(self, word: str) -> list[str]:
        """Known words one typo away, then completions, then two typos away; the commonest first."""
        entry = self.tokenizer.entry(word)
        matches = process.extract(
            entry,
            self.entries[:_SUGGEST_AMONG],
            scorer=OSA.distance,
            score_cutoff=1 if len(entry) <= 4 else 2,
            limit=_SUGGESTIONS,
        )
        near = [match for match, typos, _ in matches if typos <= 1]
        if len(entry) >= _SHORTEST_COMPLETED:
            longer = np.sort(self.stored.vocabulary.starting_with(entry))[:_COMPLETIONS]
            near[_SUGGESTIONS - len(longer) :] = []
            near += [self.entries[other] for other in longer]
        return list(dict.fromkeys([*near, *(match for match, _, _ in matches)]))[:_SUGGESTIONS]

    def tokens(self, text: str) -> list[Token]:
        """A text's tokens as the corpus's were made. A term's words stay apart."""
        if self._imported:
            return self._imported.tokens(text)
        tokens = self.tokenizer.tokens(text)
        if self.manifest.merged_phrases:
            return join_terms(text, tokens, self.ids, _LONGEST_MERGED)
        return tokens

    def terms_in(self, text: str) -> list[Token]:
        """The tokens, with the longest multi-word terms joined and spelled as their entries."""
        if self._imported or not self._terms.terms:
            return self.tokens(text)
        joined = join_terms(text, self.tokenizer.tokens(text), self._terms, LONGEST_TERM)
        return [
            token._replace(word=self.entries[self.id_of(token.word)])
            if " " in token.word
            else token
            for token in joined
        ]

    @cached_property
    def _terms(self) -> TermFinder:
        return TermFinder(self.ids, self.language.code)

    @cached_property
    def is_term(self) -> Array:
        """For each entry, whether it is a multi-word term that was counted beside its words."""
        return self._marked(self.stored.terms.multiword if self.stored.terms else [])

    @cached_property
    def is_identifier(self) -> Array:
        """For each entry, whether it is a name from code, such as `column_name` or `TupleDesc`."""
        return self._marked(self.stored.terms.identifiers if self.stored.terms else [])

    @cached_property
    def abbreviations(self) -> dict[int, list[int]]:
        """From a short form to the long forms that the text defines, best first, and back."""
        linked = dict[int, list[int]]()
        for short, long in self.stored.terms.abbreviations.tolist() if self.stored.terms else ():
            linked.setdefault(short, []).append(long)
            linked.setdefault(long, []).append(short)
        return linked

    def _marked(self, ids: Array | list[int]) -> Array:
        marks = np.zeros(len(self.entries), bool)
        marks[ids] = True
        return marks

    @property
    def dense(self) -> Vectors:
        if self.stored.vectors is None:
            raise Unanswerable(
                f"{self.label} has no dense vectors, as it was built with --dim none. "
                "Build it with a number, such as --dim 300."
            )
        return self.stored.vectors

    @cached_property
    def encoder(self) -> Encoder | None:
        return Encoder.load(self.stored.encoder) if self.stored.encoder else None

    @cached_property
    def reranker(self) -> CrossEncoder | None:
        return CrossEncoder.load(self.stored.reranker) if self.stored.reranker else None

    @cached_property
    def probabilities(self) -> Array:
        """Each word's share of running text: above 0 for a prior's general words too."""
        return self.stored.probabilities
