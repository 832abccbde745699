"""All the texts of a check, read once and set end to end as arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import regex

from wordkin.arrays import Array
from wordkin.errors import LimitExceeded
from wordkin.query.core.forms import form_groups
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.reuse.groups import ranks
from wordkin.reuse.mending import Mender, Span
from wordkin.text.disguises import spellings, undisguised
from wordkin.text.fingerprints import digest
from wordkin.text.plain_words import WORD, normalized, word_key

MOST_WORDS = 6_000_000
LONGEST_UNIT = 48  # words
PHRASE = 3  # words; fewer in common are no trace of anything
SHORTEST_COPY = 6  # words in a row; fewer are a term or a turn of phrase
LONG_COPY = 12  # words in a row, which prove copying alone
FEWEST_WORDS = 4  # of a text that can be checked
IGNORED = 3  # a mark; those below it are places in CITATIONS
_FEWEST_USES = 30  # in the corpus, for a word's neighbours to be shown as its synonyms

_LINE_END = regex.compile(r"\r\n|[\r\v\f\x85\u2028]")
_LONE_NEWLINE = regex.compile(r"(?<!\n[^\S\n]{0,80})\n(?![^\S\n]{0,80}\n)")
_EMPTY_LINE = regex.compile(r"\n[^\S\n]{1,80}(?=\n)")
_SURROGATE = regex.compile(r"[\ud800-\udfff]")
_PATH = r"(?:[!#-'*-;=?-~]++|\([!#-'*-;=?-~]*+\))++"  # ASCII, but for quotes and lone brackets
_ADDRESS = regex.compile(rf'\]\({_PATH}(?: "[^"\n]{{0,200}}")?\)|https?://{_PATH}')


@dataclass(frozen=True)
class Texts:
    """A position is a place in the sequence of all the texts' words.

    A word has one number, whatever its letter case or disguise. A unit is what is aligned at a
    time: a sentence, or a part of a long one.
    """

    strings: Sequence[str]
    bounds: Array  # each text's first position, and then the end
    opens: Array  # by position, and for the end: whether a sentence opens there
    paragraphs: Array  # by position: a number that rises at each empty line
    starts: Array  # by position, in code points into its text
    ends: Array
    words: Array  # by position
    lemmas: Array  # by position: a number that the forms of one word share
    is_content: Array  # by position: not a function word
    spellings: list[str]  # by word
    model_ids: Array  # by word; -1 where the model lacks it
    has_sound_vector: Array  # by word
    marks: Array  # by position: 0 in the writer's running text

    @cached_property
    def unit_bounds(self) -> Array:
        """A long sentence is cut into equal parts."""
        sentences = np.flatnonzero(self.opens)
        parts = np.cumsum(np.append(0, -(-np.diff(sentences) // LONGEST_UNIT)))
        return np.interp(np.arange(parts[-1] + 1), parts, sentences).astype(np.int64)

    @cached_property
    def unit_lengths(self) -> Array:
        return np.diff(self.unit_bounds)

    @cached_property
    def text_of_unit(self) -> Array:
        return np.searchsorted(self.bounds, self.unit_bounds[:-1], "right") - 1

    @cached_property
    def unit_of_position(self) -> Array:
        return np.repeat(np.arange(len(self.unit_lengths), dtype=np.int32), self.unit_lengths)

    @cached_property
    def is_ignored(self) -> Array:
        return np.asarray(self.marks == IGNORED)

    @cached_property
    def digests(self) -> Array:
        """By unit: a hash of its words."""
        places = np.arange(len(self.words)) - self.unit_bounds[self.unit_of_position]
        return np.asarray(np.add.reduceat(digest(self.words, places), self.unit_bounds[:-1]))

    @cached_property
    def repeats(self) -> Array:
        """By unit: whether its text has had the same words as a unit before."""
        return ranks(digest(self.digests, self.text_of_unit)) > 0

    def positions(self, text: int) -> slice:
        return slice(self.bounds.item(text), self.bounds.item(text + 1))

    def units(self, texts: range) -> Array:
        return np.arange(*np.searchsorted(self.text_of_unit, [texts.start, texts.stop]))

    def units_in(self, text: int, spans: list[Span]) -> Array:
        """Those of a text that start within these spans of characters."""
        units = self.units(range(text, text + 1))
        opened, closed = np.sort(np.reshape(spans, (-1, 2)), axis=0).T
        starts = self.starts[self.unit_bounds[units]]
        return np.asarray(
            units[opened.searchsorted(starts, "right") > closed.searchsorted(starts, "right")]
        )

    def marked(self, marks: Array) -> "Texts":
        """With these marks, and a sentence opening wherever they change."""
        changes = np.diff(marks, prepend=0, append=0) != 0
        return replace(self, marks=marks, opens=self.opens | changes)

    def quoted_from(self, entries: range) -> Array:
        """By position: whether the word is in a run that one of these texts has too.

        An entry that is shorter than SHORTEST_COPY must be there whole.
        """
        quoted = np.zeros(len(self.words), bool)
        lengths = np.diff(self.bounds)[entries.start : entries.stop].clip(max=SHORTEST_COPY)
        for length in set(lengths.tolist()) - {0}:
            runs, own = self.runs(length), np.array(entries)[lengths == length]
            wanted = np.concatenate([runs[self.positions(entry)] for entry in own])
            starts = np.flatnonzero(np.isin(runs, wanted[wanted != 0]))
            quoted[starts[:, None] + np.arange(length)] = True
        return quoted

    def runs(self, length: int) -> Array:
        """By position, a hash of so many words from there; 0 if the text ends sooner."""
        padded, size = np.pad(self.words, (0, length)), len(self.words)
        left = np.repeat(self.bounds[1:], np.diff(self.bounds)) - np.arange(size)
        return np.asarray(
            digest(*(padded[at : at + size] for at in range(length))) * (left >= length)
        )


def read_texts(
    model: LoadedModel, strings: Sequence[str], excerpts: Mapping[int, list[Span]] | None = None
) -> Texts:
    """Of a text whose number is in `excerpts`, only those spans of characters are read."""
    spans = [(excerpts or {}).get(number, [(0, len(text))]) for number, text in enumerate(strings)]
    to_read = [text[slice(*span)] for text, own in zip(strings, spans, strict=True) for span in own]
    _check_length(sum(len(text.split()) for text in to_read))  # roughly, to refuse at once
    reader = _Reader(model, Mender(to_read))
    pieces, bounds, length = [reader.read("", 0)], [0], 0  # so that there is always a piece
    for text, own in zip(strings, spans, strict=True):
        for start, stop in own:
            pieces.append(reader.read(text[start:stop], start))
            _check_length(length := length + len(pieces[-1][0]))
        bounds.append(length)
    opens, breaks, starts, ends, words = map(np.concatenate, zip(*pieces, strict=True))
    model_ids = np.array(reader.model_ids, np.int64)
    commonest_first = np.argsort(model_ids.astype(np.uint64), kind="stable")  # -1 goes last
    lemmas = np.empty(len(model_ids), np.int32)
    lemmas[commonest_first] = form_groups(model, [reader.spellings[n] for n in commonest_first])
    is_content = ~np.array(list(map(model.language.is_function_word, reader.spellings)), bool)
    places = np.append(opens, True), np.cumsum(breaks, dtype=np.int32), starts, ends
    columns = *places, words, lemmas[words], is_content[words]
    is_sound, counts = model_ids >= 0, model.stored.vocabulary.counts
    if counts is not None and model.stored.prior is None:  # or else vectors do not rest on counts
        is_sound &= counts[model_ids] >= _FEWEST_USES
    marks = np.zeros(length, np.int8)
    return Texts(strings, np.array(bounds), *columns, reader.spellings, model_ids, is_sound, marks)


def without_addresses(text: str) -> str:
    """With spaces for URLs and the targets of Markdown links, which are nobody's wording."""
    return str(
        _ADDRESS.sub(lambda found: ("." * found[0].endswith(".")).rjust(len(found[0])), text)
    )


def _check_length(words: int) -> None:
    if words > MOST_WORDS:
        raise LimitExceeded(
            f"The texts hold over {MOST_WORDS:,} words, the most that one check takes. "
            "Check fewer at a time."
        )


def _unwrapped(text: str) -> str:
    """As long as `text`, with newlines only at empty lines, and safe for the splitter."""
    text = _LINE_END.sub(lambda end: "\n".rjust(len(end[0])), _SURROGATE.sub(" ", text))
    text = _EMPTY_LINE.sub(lambda line: "\n" * len(line[0]), text)
    return str(_LONE_NEWLINE.sub(" ", text))


class _Reader(dict[str, int]):
    """From a word as it is written to its number, which is given on first sight."""

    def __init__(self, model: LoadedModel, mender: Mender) -> None:
        self._model, self._mender = model, mender
        self._by_key: dict[str, int] = {}
        self.spellings: list[str] = []
        self.model_ids: list[int] = []

    def read(self, text: str, offset: int) -> tuple[Array, ...]:
        """By word: whether it opens a sentence and a paragraph, its start, end and number."""
        visible, places = self._mender.mend(without_addresses(text))
        gaps_and_words = WORD.split(visible, concurrent=False)
        edges = np.cumsum(np.fromiter(map(len, gaps_and_words), np.int64, len(gaps_and_words)))
        starts, ends = edges[:-1:2], edges[1::2]
        visible = _unwrapped(visible)
        sentences = np.cumsum([0, *map(len, self._model.language.sentences(visible))])
        paragraphs = np.cumsum([0, *(len(line) + 1 for line in visible.split("\n"))])
        opens = np.zeros((2, len(starts) + 1), bool)
        opens[0, starts.searchsorted(sentences)] = opens[1, starts.searchsorted(paragraphs)] = True
        return (
            *opens[:, :-1],
            (places[starts] + offset).astype(np.int32),
            (places[ends - 1] + offset + 1).astype(np.int32),
            np.fromiter(map(self.__getitem__, gaps_and_words[1::2]), np.int32, len(starts)),
        )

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
