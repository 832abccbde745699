"""Where a query's words are found in each section of a ranking's passages, and how often."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import chain, pairwise
from operator import attrgetter

import numpy as np

from wordkin.arrays import Array
from wordkin.formulas.retrieval import OPENING, OPENING_WEIGHT, saturation
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.matching.compounds import Counterpart, runs_from, spells, telling_parts
from wordkin.query.matching.terms import Query
from wordkin.query.matching.text import WordIds
from wordkin.query.matching.traits import Traits, traits
from wordkin.query.matching.word_match import (
    CLOSE,
    RELATED,
    VARIANT,
    acceptable,
    form_variants,
    match_table,
)
from wordkin.text.sections import section_starts
from wordkin.text.tokenizer import Token

# Set on TrecQA's training file and Cranfield, and checked on its other file and the Python FAQ.
_WINDOW = 8  # words; a power of two
_HALF_LEAD = 60  # a match this many words into a section counts half towards its lead
_USUAL_LENGTH = 150  # words; fixed, so that no passage's length affects another's score


@dataclass(frozen=True)
class Sections:
    """All sections in one row of slots, each followed by a window's length of blank slots.

    A short passage is one section. A long one would otherwise pay for what else it says.
    """

    words: Traits  # of the different words
    tokens: list[Token]
    capitalised: Array  # for each token, as are the next four
    section: Array
    column: Array  # into `words`
    place: Array  # in its section
    slot: Array
    lengths: Array  # for each section, as are the next two
    starts: Array  # its first slot
    passage: Array

    @property
    def firsts(self) -> Array:
        """Each passage's first section."""
        return np.flatnonzero(np.diff(self.passage, prepend=-1))

    def best(self, values: Array) -> Array:
        """The highest of each section's tokens' values."""
        return np.maximum.reduceat(self.spread(values), self.starts)

    def spread(self, values: Array) -> Array:
        """The tokens' values in their slots."""
        slots = np.zeros(len(self.tokens) + _WINDOW * len(self.starts))
        slots[self.slot] = values
        return slots

    def repeats(self) -> Array:
        """How many times each token counts."""
        return np.where(self.place < OPENING, OPENING_WEIGHT, 1)


@dataclass(frozen=True)
class Found:
    matches: Array  # sections by terms, as are the next three: the best match
    tokens: Array  # the token that gave it
    leads: Array
    frequencies: Array
    proximity: Array  # for each section


def lay_out(word_ids: WordIds, query: Query, texts: list[str]) -> Sections:
    asked = Counterpart(word_ids.model, query.tokens)
    cut = [_read_sections(word_ids.model, asked, text) for text in texts]
    passage = np.repeat(np.arange(len(texts)), [len(own) for own in cut])
    read = list(chain.from_iterable(cut))
    tokens, lengths = list(chain.from_iterable(read)), np.array(list(map(len, read)), np.int64)
    columns: dict[str, int] = {}
    column = np.array([columns.setdefault(token.word, len(columns)) for token in tokens], np.int64)
    section = np.repeat(np.arange(len(read)), lengths)
    slot = np.arange(len(tokens)) + _WINDOW * section
    starts = np.cumsum(lengths + _WINDOW) - lengths - _WINDOW
    place = slot - starts[section]
    capitals = [
        texts[n][t.start].isupper()
        for n, own in zip(passage.tolist(), read, strict=True)
        for t in own
    ]
    capitalised = np.array(capitals, bool) & (place > 0)
    words = traits(word_ids, word_ids.of_words(columns))
    return Sections(
        words, tokens, capitalised, section, column, place, slot, lengths, starts, passage
    )


def _read_sections(model: LoadedModel, asked: Counterpart, text: str) -> list[list[Token]]:
    tokens = asked.join(text, asked.cut(text, model.tokens(text)))
    starts = section_starts(text, model.language)
    firsts = [bisect_left(tokens, start, key=attrgetter("start")) for start in starts]
    return [tokens[first:after] for first, after in pairwise([*firsts, len(tokens)])]


def term_matches(
    model: LoadedModel, query: Query, words: Traits, *, digits: bool
) -> tuple[Array, Array]:
    """The query's terms by the sections' different words, and which matches are worth showing."""
    table = match_table(model, query.traits, words, digits=digits)
    _match_runs(model, query, words, table)
    # Or "tall" would find a match in every passage that mentions the query's "tower".
    table[(table < VARIANT) & (table.max(axis=0, initial=0) >= VARIANT)] = 0
    shown, partly = acceptable(model, query.traits, words, table), _parts(model, query, words)
    return np.maximum(table, RELATED * partly), shown | (partly == 1)


def _match_runs(model: LoadedModel, query: Query, words: Traits, table: Array) -> None:
    """A passage's "database" matches both words of a query's "data base"."""
    rows = {word: row for row, word in enumerate(query.traits.spellings)}
    runs = {
        run.word: [rows[token.word] for token in query.tokens[first:after]]
        for first in range(len(query.tokens))
        for run, after in runs_from(query.text, query.tokens, first)
    }
    language = model.language
    keys = {key: run for run in runs for key in language.form_keys(run)}
    for column, word in enumerate(words.spellings):
        for key in language.form_keys(word):
            if key in keys and spells(language, keys[key], word):
                table[runs[keys[key]], column] = table[runs[keys[key]], column].clip(VARIANT)


def _parts(model: LoadedModel, query: Query, words: Traits) -> Array:
    """How much of each term a word is: "time" is half of part-time, and "covid" all of COVID-19."""
    shares = np.zeros((len(query.terms), len(words.ids)), np.float32)
    for row, term in enumerate(query.traits.spellings):
        named = [part for part in telling_parts(model.language, term) if not part.isdigit()]
        if named:
            shares[row] = form_variants(model, named, words.spellings).any(axis=0) / len(named)
    return shares


def find(sections: Sections, table: Array, weights: Array) -> Found:
    """One term at a time, so that memory does not grow with the query's length."""
    shape = (len(sections.starts), len(weights))
    tokens, (matches, leads, counts) = np.zeros(shape, np.int64), np.zeros((3, *shape))
    fading, repeats = 1 / (1 + sections.place / _HALF_LEAD), sections.repeats()
    windows = np.zeros(len(sections.tokens))
    for term, weight in enumerate(weights):
        own = table[term, sections.column]
        matches[:, term], leads[:, term] = sections.best(own), sections.best(own * fading)
        tokens[:, term] = _first_tokens(sections, own == matches[sections.section, term])
        counted = repeats * own * (own >= CLOSE)
        counts[:, term] = np.bincount(sections.section, counted, len(counts))
        windows += weight * _window_maxima(sections.spread(own))[sections.slot]
    frequencies = saturation(counts, sections.lengths[:, None] / _USUAL_LENGTH)
    return Found(matches, tokens, leads, frequencies, sections.best(windows))


def _first_tokens(sections: Sections, chosen: Array) -> Array:
    """The first of each section's chosen tokens."""
    firsts, tokens = np.zeros(len(sections.starts), np.int64), np.flatnonzero(chosen)
    holders, at = np.unique(sections.section[tokens], return_index=True)
    firsts[holders] = tokens[at]
    return firsts


def _window_maxima(values: Array) -> Array:
    """The highest of each value and the `_WINDOW - 1` that follow it."""
    maxima, width = values.copy(), 1
    while width < _WINDOW:
        maxima[:-width] = np.maximum(maxima[:-width], maxima[width:])
        width *= 2
    return maxima
