"""All the texts of a request, read once and set end to end as arrays."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import regex

from wordkin.arrays import Array
from wordkin.errors import LimitExceeded
from wordkin.query.core.lexicon import Lexicon
from wordkin.text.words.disguises import skeleton, spellings, without_invisibles
from wordkin.text.words.language import Language

MOST_WORDS = 6_000_000
SHORTEST_UNIT, LONGEST_UNIT = 6, 48
_STEM_LETTERS = 5
_MIX = np.uint64(0x9E3779B97F4A7C15)

# Cruder than a model's tokenizer on purpose: "object-oriented" must meet "object oriented"
# whatever the model's settings, and scripts without spaces are matched letter by letter.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_RUN = rf"[\p{{L}}\p{{N}}--[{_UNSPACED}]][\p{{L}}\p{{N}}\p{{M}}--[{_UNSPACED}]]*+"
_WORD = regex.compile(
    rf"({_RUN}(?:(?:['’ʼ]|[.,](?<=\d.)(?=\d)){_RUN})*+|[{_UNSPACED}]\p{{M}}*+)", regex.V1
)
_LINE_END = regex.compile(r"\r\n|[\r\v\f\x85\u2028]")
_LONE_NEWLINE = regex.compile(r"(?<!\n[^\S\n]{0,80})\n(?![^\S\n]{0,80}\n)")
_EMPTY_LINE = regex.compile(r"\n[^\S\n]{1,80}(?=\n)")
_SURROGATE = regex.compile(r"[\ud800-\udfff]")


@dataclass(frozen=True)
class Collection:
    """A position is a word's place among all the texts' words.

    A form is a word up to case and disguise. A unit is what is aligned at a time: a sentence,
    a few short ones, or a part of a long one.
    """

    texts: Sequence[str]
    text_bounds: Array  # each text's first position, and then the end
    unit_bounds: Array  # likewise
    opens: Array  # by position, and for the end: whether a sentence opens there
    starts: Array  # by position, in code points into its text
    ends: Array
    forms: Array  # by position
    words: list[str]  # by form: its spelling in the model, or else its skeleton
    model_ids: Array  # by form; -1 where the model lacks it
    stems: Array  # by form

    @cached_property
    def text_of_unit(self) -> Array:
        return np.searchsorted(self.text_bounds, self.unit_bounds[:-1], "right") - 1

    @cached_property
    def unit_of_position(self) -> Array:
        sizes = np.diff(self.unit_bounds)
        return np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)

    @cached_property
    def repeats(self) -> Array:
        """By unit: whether its text has had the same words as a unit before."""
        firsts = self.unit_bounds[:-1]
        places = np.arange(len(self.forms)) - firsts[self.unit_of_position]
        digests = np.add.reduceat(digest(self.forms, places), firsts)
        repeats = np.ones(len(firsts), bool)
        repeats[np.unique(digest(digests, self.text_of_unit), return_index=True)[1]] = False
        return repeats

    def positions(self, texts: range) -> slice:
        return slice(int(self.text_bounds[texts.start]), int(self.text_bounds[texts.stop]))

    def units(self, texts: range) -> Array:
        return np.arange(*np.searchsorted(self.text_of_unit, [texts.start, texts.stop]))


def digest(*columns: Array) -> Array:
    """A 64-bit hash of each row of whole numbers, which depends on their order."""
    mixed: Array = np.ones(len(columns[0]), np.uint64)
    for column in columns:
        mixed = (mixed * _MIX + column.astype(np.uint64)) * _MIX
        mixed ^= mixed >> np.uint64(29)
    return mixed


def read_collection(lexicon: Lexicon, texts: Sequence[str]) -> Collection:
    _check_length(sum(len(text.split()) for text in texts))  # roughly, to refuse at once
    forms = _Forms(lexicon)
    text_bounds, unit_bounds = [0], list[int]()
    columns: list[tuple[Array, Array, Array, Array]] = []
    for text in texts or [""]:
        words, starts, ends, sentences = _read(text, lexicon.language)
        unit_bounds += [text_bounds[-1] + first for first in _unit_starts(sentences, len(words))]
        text_bounds.append(text_bounds[-1] + len(words))
        _check_length(text_bounds[-1])
        opens = np.zeros(len(words), bool)
        opens[sentences] = True
        columns.append((opens, starts, ends, np.array([forms[word] for word in words], np.int32)))
    opens, starts, ends, all_forms = map(np.concatenate, zip(*columns, strict=True))
    return Collection(
        texts,
        np.array(text_bounds),
        np.array([*unit_bounds, text_bounds[-1]]),
        np.append(opens, True),
        starts,
        ends,
        all_forms,
        forms.words,
        np.array(forms.model_ids, np.int64),
        np.array(forms.stems, np.int32),
    )


def _check_length(words: int) -> None:
    if words > MOST_WORDS:
        raise LimitExceeded(
            f"The texts hold over {MOST_WORDS:,} words, the most that one check takes. "
            "Check fewer at a time."
        )


def _read(text: str, language: Language) -> tuple[list[str], Array, Array, list[int]]:
    """A text's words, their offsets, and which of them open a sentence."""
    visible, places = without_invisibles(text)
    pieces = _WORD.split(visible)
    edges = np.cumsum(np.fromiter(map(len, pieces), np.int64, len(pieces)))
    starts, ends = edges[:-1:2], edges[1::2]
    sentence_ends = np.cumsum([0, *map(len, language.sentences(_unwrapped(visible)))])
    sentences = np.unique(np.searchsorted(starts, sentence_ends))
    return (
        pieces[1::2],
        places[starts].astype(np.int32),
        (places[ends - 1] + 1).astype(np.int32),
        sentences[sentences < len(starts)].tolist(),
    )


def _unwrapped(text: str) -> str:
    """As long as `text`, with newlines only at empty lines, and safe for the splitter."""
    text = _LINE_END.sub(lambda end: "\n".rjust(len(end[0])), _SURROGATE.sub(" ", text))
    text = _EMPTY_LINE.sub(lambda line: "\n" * len(line[0]), text)
    return str(_LONE_NEWLINE.sub(" ", text))


def _unit_starts(sentences: list[int], length: int) -> list[int]:
    if not length:
        return []
    joined = [0]
    for first in sentences:
        if min(first - joined[-1], length - first) >= SHORTEST_UNIT:
            joined.append(first)
    starts = []
    for first, stop in pairwise([*joined, length]):
        parts = -(-(stop - first) // LONGEST_UNIT)
        starts += [first + (stop - first) * part // parts for part in range(parts)]
    return starts


class _Forms(dict[str, int]):
    """From a word as written to its form, which is worked out on first sight."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._by_skeleton: dict[str, int] = {}
        self._by_stem: dict[str, int] = {}
        self.words: list[str] = []
        self.model_ids: list[int] = []
        self.stems: list[int] = []

    def __missing__(self, written: str) -> int:
        word = unicodedata.normalize("NFKC", written).replace("’", "'").replace("ʼ", "'")
        key = skeleton(word)
        form = self[written] = self._by_skeleton.setdefault(key, len(self.words))
        if form == len(self.words):
            stem = key[:_STEM_LETTERS] if key.replace("'", "").isalpha() else key
            self.stems.append(self._by_stem.setdefault(stem, len(self._by_stem)))
            self.words.append(key)
            self.model_ids.append(-1)
        ids = self._lexicon.ids
        known = [ids[s] for s in (*spellings(word), *map(str.lower, spellings(word))) if s in ids]
        # Ids fall with frequency, and a disguise is rarer than the word that it imitates.
        if known and not 0 <= self.model_ids[form] <= min(known):
            self.model_ids[form] = min(known)
            self.words[form] = self._lexicon.entries[min(known)]
        return form
