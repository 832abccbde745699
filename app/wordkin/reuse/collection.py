"""All the texts of a check, read once and set end to end as arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex

from wordkin.arrays import Array
from wordkin.errors import LimitExceeded
from wordkin.query.core.forms import form_groups
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.reuse.mending import Mender, Span
from wordkin.reuse.tuning import FEWEST_USES, LONGEST_UNIT, SHORTEST_UNIT
from wordkin.text.disguises import spellings, undisguised
from wordkin.text.fingerprints import digest
from wordkin.text.language import Language
from wordkin.text.plain_words import WORD, normalized, word_key

MOST_WORDS = 6_000_000

_LINE_END = regex.compile(r"\r\n|[\r\v\f\x85\u2028]")
_LONE_NEWLINE = regex.compile(r"(?<!\n[^\S\n]{0,80})\n(?![^\S\n]{0,80}\n)")
_EMPTY_LINE = regex.compile(r"\n[^\S\n]{1,80}(?=\n)")
_SURROGATE = regex.compile(r"[\ud800-\udfff]")


@dataclass(frozen=True)
class Collection:
    """A position is a place in the sequence of all the texts' words.

    A word has one number, whatever its letter case or disguise. A unit is what is aligned at a
    time: a sentence, a few short ones, or a part of a long one.
    """

    texts: Sequence[str]
    text_bounds: Array  # each text's first position, and then the end
    unit_bounds: Array  # likewise
    opens: Array  # by position, and for the end: whether a sentence opens there
    starts: Array  # by position, in code points into its text
    ends: Array
    words: Array  # by position
    lemmas: Array  # by position: a number that the forms of one word share
    spellings: list[str]  # by word
    model_ids: Array  # by word; -1 where the model lacks it
    is_function_word: Array  # by word
    has_sound_vector: Array  # by word

    @cached_property
    def text_of_unit(self) -> Array:
        return np.searchsorted(self.text_bounds, self.unit_bounds[:-1], "right") - 1

    @cached_property
    def unit_lengths(self) -> Array:
        return np.diff(self.unit_bounds)

    @cached_property
    def unit_of_position(self) -> Array:
        return np.repeat(np.arange(len(self.unit_lengths), dtype=np.int32), self.unit_lengths)

    @cached_property
    def repeats(self) -> Array:
        """By unit: whether its text has had the same words as a unit before."""
        firsts = self.unit_bounds[:-1]
        places = np.arange(len(self.words)) - firsts[self.unit_of_position]
        digests = np.add.reduceat(digest(self.words, places), firsts)
        repeats = np.ones(len(firsts), bool)
        repeats[np.unique(digest(digests, self.text_of_unit), return_index=True)[1]] = False
        return repeats

    def positions(self, texts: range) -> slice:
        return slice(int(self.text_bounds[texts.start]), int(self.text_bounds[texts.stop]))

    def units(self, texts: range) -> Array:
        return np.arange(*np.searchsorted(self.text_of_unit, [texts.start, texts.stop]))


class _Piece(NamedTuple):
    """A text, or an excerpt of one, with a row for each word."""

    opens: Array
    starts: Array
    ends: Array
    words: Array


def read_collection(
    model: LoadedModel, texts: Sequence[str], excerpts: Mapping[int, list[Span]] | None = None
) -> Collection:
    """Of a text whose number is in `excerpts`, only those spans of characters are read."""
    spans = [(excerpts or {}).get(number, [(0, len(text))]) for number, text in enumerate(texts)]
    to_read = [text[slice(*span)] for text, own in zip(texts, spans, strict=True) for span in own]
    _check_length(sum(len(text.split()) for text in to_read))  # roughly, to refuse at once
    mender, numbering = Mender(to_read), _Numbering(model)
    text_bounds, unit_bounds, length = [0], list[int](), 0
    pieces = [_read("", 0, mender, numbering, model.language)]  # so that there is always one
    for text, own in zip(texts, spans, strict=True):
        for start, stop in own:
            pieces.append(_read(text[start:stop], start, mender, numbering, model.language))
            unit_bounds += [length + first for first in _unit_starts(pieces[-1].opens)]
            _check_length(length := length + len(pieces[-1].words))
        text_bounds.append(length)
    whole = _Piece(*map(np.concatenate, zip(*pieces, strict=True)))
    model_ids = np.array(numbering.model_ids, np.int64)
    return Collection(
        texts,
        np.array(text_bounds),
        np.array([*unit_bounds, length]),
        np.append(whole.opens, True),
        whole.starts,
        whole.ends,
        whole.words,
        _lemmas(model, numbering.spellings, model_ids)[whole.words],
        numbering.spellings,
        model_ids,
        np.array(list(map(model.language.is_function_word, numbering.spellings)), bool),
        _has_sound_vector(model, model_ids),
    )


def _check_length(words: int) -> None:
    if words > MOST_WORDS:
        raise LimitExceeded(
            f"The texts hold over {MOST_WORDS:,} words, the most that one check takes. "
            "Check fewer at a time."
        )


def _read(
    text: str, offset: int, mender: Mender, numbering: "_Numbering", language: Language
) -> _Piece:
    visible, places = mender.mend(text)
    gaps_and_words = WORD.split(visible, concurrent=False)
    edges = np.cumsum(np.fromiter(map(len, gaps_and_words), np.int64, len(gaps_and_words)))
    starts, ends = edges[:-1:2], edges[1::2]
    sentence_starts = np.cumsum([0, *map(len, language.sentences(_unwrapped(visible)))])
    opens = np.zeros(len(starts) + 1, bool)
    opens[np.searchsorted(starts, sentence_starts)] = True
    return _Piece(
        opens[:-1],
        (places[starts] + offset).astype(np.int32),
        (places[ends - 1] + offset + 1).astype(np.int32),
        np.fromiter(map(numbering.__getitem__, gaps_and_words[1::2]), np.int32, len(starts)),
    )


def _unwrapped(text: str) -> str:
    """As long as `text`, with newlines only at empty lines, and safe for the splitter."""
    text = _LINE_END.sub(lambda end: "\n".rjust(len(end[0])), _SURROGATE.sub(" ", text))
    text = _EMPTY_LINE.sub(lambda line: "\n" * len(line[0]), text)
    return str(_LONE_NEWLINE.sub(" ", text))


def _unit_starts(opens: Array) -> list[int]:
    """Short sentences are joined, and long ones are cut into equal parts."""
    length, joined = len(opens), [0]
    for first in np.flatnonzero(opens).tolist():
        if min(first - joined[-1], length - first) >= SHORTEST_UNIT:
            joined.append(first)
    starts = []
    for first, stop in pairwise([*joined, length]):
        parts = -(-(stop - first) // LONGEST_UNIT)
        starts += [first + (stop - first) * part // parts for part in range(parts)]
    return starts


def _lemmas(model: LoadedModel, words: list[str], model_ids: Array) -> Array:
    commonest_first = np.argsort(model_ids.astype(np.uint64), kind="stable")  # -1 goes last
    lemmas = np.empty(len(words), np.int32)
    lemmas[commonest_first] = form_groups(model, [words[n] for n in commonest_first.tolist()])
    return lemmas


def _has_sound_vector(model: LoadedModel, model_ids: Array) -> Array:
    """Imported vectors and a prior's do not rest on the corpus's counts."""
    counts = model.stored.vocabulary.counts
    if counts is None or model.stored.prior is not None:
        return np.asarray(model_ids >= 0)
    return np.asarray((model_ids >= 0) & (counts[model_ids] >= FEWEST_USES))


class _Numbering(dict[str, int]):
    """From a word as it is written to its number, which is given on first sight."""

    def __init__(self, model: LoadedModel) -> None:
        self._model = model
        self._by_key: dict[str, int] = {}
        self.spellings: list[str] = []
        self.model_ids: list[int] = []

    def __missing__(self, written: str) -> int:
        number = self[written] = self._by_key.setdefault(word_key(written), len(self.spellings))
        word = normalized(written)
        if number == len(self.spellings):
            self.spellings.append(undisguised(word).lower())
            self.model_ids.append(-1)
        ids, guises = self._model.ids, spellings(word)
        known = [ids[guise] for guise in (*guises, *map(str.lower, guises)) if guise in ids]
        # Ids fall with frequency, and a disguise is rarer than the word that it imitates.
        if known and not 0 <= self.model_ids[number] <= min(known):
            self.model_ids[number] = min(known)
            self.spellings[number] = self._model.entries[min(known)]
        return number
