"""Reused text: one document against its possible sources, or a whole class at once."""

import math
from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, Field

from wordkin.arrays import Array
from wordkin.errors import InputError, LimitExceeded
from wordkin.query.core.lexicon import Answer, Lexicon
from wordkin.query.matching.text import NamedText, PassageLike, all_named, named
from wordkin.query.reuse.alignment import Aligner, Alignments, joined
from wordkin.query.reuse.candidates import index_units
from wordkin.query.reuse.collection import read_collection
from wordkin.query.reuse.ignoring import set_aside
from wordkin.query.reuse.passages import ReusedPassage, describe_stretch
from wordkin.query.reuse.stretches import Stretch, find_stretches, grouped
from wordkin.query.reuse.surprise import measure_surprise
from wordkin.query.reuse.verdict import convincing, search

MOST_CHARACTERS = 50_000_000
MOST_TEXTS = 20_000
MAX_PAIRS = 1_000

_DOUBT = 2.0  # nats, for each e-fold growth of a class

_SHARE = "The share of the text's words, ignored ones apart, that lie in reused passages."


class Share(BaseModel):
    index: int
    id: str | int | None
    score: float = Field(description=_SHARE)


class Reuse(Answer):
    score: float = Field(description=_SHARE)
    verbatim: float = Field(description="The part of the score that is copied word for word.")
    words: int = Field(description="The text's words, ignored ones apart.")
    sources: list[Share] = Field(description="The sources that were used, the most used first.")
    passages: list[ReusedPassage] = Field(description="In the text's order. None overlap.")


class SuspiciousPair(BaseModel):
    text: int = Field(description="An index in `texts`.")
    text_id: str | int | None
    source: int = Field(description="An index in the list that `source_in` names.")
    source_id: str | int | None
    source_in: Literal["sources", "texts"]
    score: float = Field(description=_SHARE)
    verbatim: float = Field(description="The part of the score that is copied word for word.")
    passages: list[ReusedPassage]


class BatchReuse(Answer):
    pairs: list[SuspiciousPair] = Field(description="Worst first, up to `max_pairs`.")
    pairs_found: int = Field(description="How many pairs reach `min_score`, listed or not.")
    texts: list[Share] = Field(description="Every text in order, scored against all the others.")


def reuse(
    lexicon: Lexicon,
    text: PassageLike,
    sources: Iterable[PassageLike],
    *,
    ignore: Iterable[PassageLike] | str = (),
) -> Reuse:
    """The passages of `text` that come from `sources`, but for what comes from `ignore`."""
    check = _Check(lexicon, [named(text)], all_named(sources, "sources"), ignore)
    stretches = check.stretches(check.against_sources())
    by_source: dict[int, list[Stretch]] = {}
    for stretch in stretches:
        by_source.setdefault(stretch.source, []).append(stretch)
    shares = [check.share(source, check.score(0, own)) for source, own in by_source.items()]
    return Reuse(
        model=lexicon.label,
        score=check.score(0, stretches),
        verbatim=check.score(0, [stretch for stretch in stretches if stretch.verbatim]),
        words=check.words[0],
        sources=sorted(shares, key=lambda share: (-share.score, share.index)),
        passages=check.passages(0, stretches),
    )


def reuse_batch(
    lexicon: Lexicon,
    texts: Iterable[PassageLike],
    sources: Iterable[PassageLike] = (),
    *,
    ignore: Iterable[PassageLike] | str = (),
    min_score: float = 0,
    max_pairs: int = MAX_PAIRS,
) -> BatchReuse:
    """Each of `texts` against the others and against `sources`.

    Two texts make one pair, scored for the one with the larger share, and only if they have
    more in common than both took from the sources.
    """
    if not 0 <= min_score <= 1:
        raise InputError(f"min_score is a share from 0 to 1, not {min_score}.")
    if max_pairs < 1:
        raise InputError(f"max_pairs must be at least 1, not {max_pairs}.")
    check = _Check(lexicon, all_named(texts, "texts"), all_named(sources, "sources"), ignore)
    found = check.against_all()
    text_of_row = check.collection.text_of_unit[found.units]
    reused = np.zeros(len(check.collection.forms), bool)
    worst: dict[frozenset[int], _Pair] = {}
    for rows in grouped(text_of_row << 32 | found.sources):
        text, source = int(text_of_row[rows[0]]), int(found.sources[rows[0]])
        stretches = check.stretches(found.where(rows))
        for stretch in stretches:
            reused[stretch.start : stretch.stop] = True
        score, both = check.score(text, stretches), frozenset((text, source))
        if both not in worst or score > worst[both].score:
            worst[both] = _Pair(score, text, source, rows)
    pairs = [pair for pair in worst.values() if pair.score >= min_score]
    pairs.sort(key=lambda pair: (-pair.score, pair.source in check.texts, pair.text, pair.source))
    return BatchReuse(
        model=lexicon.label,
        pairs=[check.describe_pair(pair, found) for pair in pairs[:max_pairs]],
        pairs_found=len(pairs),
        texts=[
            check.share(text, _share(words, check.words[text]))
            for text, words in enumerate(check.count_by_text(reused))
        ],
    )


def check_size(texts: int, characters: int) -> None:
    """Refuse a check that is too large, before any work is done."""
    if texts > MOST_TEXTS or characters > MOST_CHARACTERS:
        raise LimitExceeded(
            f"One check takes up to {MOST_TEXTS:,} texts and {MOST_CHARACTERS:,} characters, "
            "sources and ignored texts included. Check fewer at a time."
        )


class _Pair(NamedTuple):
    score: float
    text: int
    source: int
    rows: Array  # of the alignments; its stretches would take far more memory


def _share(words: int, total: int) -> float:
    return round(words / max(total, 1), 6)


class _Check:
    """A request's texts, read and indexed once. A text is known by its number on the collection."""

    def __init__(
        self,
        lexicon: Lexicon,
        texts: list[NamedText],
        sources: list[NamedText],
        ignore: Iterable[PassageLike] | str,
    ) -> None:
        ignored = all_named([ignore] if isinstance(ignore, str) else ignore, "ignore")
        self._given = [*texts, *sources, *ignored]
        check_size(len(self._given), sum(len(given.text) for given in self._given))
        self.texts = range(len(texts))
        self.sources = range(len(texts), len(texts) + len(sources))
        to_ignore = range(self.sources.stop, len(self._given))

        collection = read_collection(lexicon, [given.text for given in self._given])
        self.collection, self._ignored = set_aside(collection, self.texts, to_ignore)
        self.words = self.count_by_text(~self._ignored)
        surprise = measure_surprise(lexicon, self.collection)
        self._index = index_units(self.collection, surprise.is_content)
        self._aligner = Aligner(lexicon, self.collection, surprise)
        units = self.collection.units(self.texts)
        self._units = units[~self._ignored[self.collection.unit_bounds[units]]]
        self._restated = search(self._aligner, self._index, self._units, to_ignore, None)

    def against_sources(self) -> Alignments:
        found = search(self._aligner, self._index, self._units, self.sources, self._restated)
        return found.where(convincing(self.collection, found))

    def against_all(self) -> Alignments:
        sourced = self.against_sources()
        known = joined(self._restated, sourced)
        shared = search(self._aligner, self._index, self._units, self.texts, known)
        # The larger the class, the closer its two closest writers come by chance.
        doubt = _DOUBT * math.log(max(len(self.texts) - 1, 1))
        return joined(sourced, shared.where(convincing(self.collection, shared, doubt)))

    def stretches(self, found: Alignments) -> list[Stretch]:
        return find_stretches(self.collection, self._ignored, found) if len(found.units) else []

    def count_by_text(self, flags: Array) -> list[int]:
        before = np.searchsorted(
            np.flatnonzero(flags), self.collection.text_bounds[: len(self.texts) + 1]
        )
        return list(np.diff(before).tolist())

    def score(self, text: int, stretches: list[Stretch]) -> float:
        return _share(sum(stretch.stop - stretch.start for stretch in stretches), self.words[text])

    def share(self, number: int, score: float) -> Share:
        index, name = self._identify(number)
        return Share(index=index, id=name, score=score)

    def passages(self, text: int, stretches: list[Stretch]) -> list[ReusedPassage]:
        return [
            describe_stretch(self.collection, text, stretch, *self._identify(stretch.source))
            for stretch in stretches
        ]

    def describe_pair(self, pair: _Pair, found: Alignments) -> SuspiciousPair:
        stretches = self.stretches(found.where(pair.rows))
        source, source_id = self._identify(pair.source)
        return SuspiciousPair(
            text=pair.text,
            text_id=self._given[pair.text].id,
            source=source,
            source_id=source_id,
            source_in="texts" if pair.source in self.texts else "sources",
            score=pair.score,
            verbatim=self.score(pair.text, [one for one in stretches if one.verbatim]),
            passages=self.passages(pair.text, stretches),
        )

    def _identify(self, number: int) -> tuple[int, str | int | None]:
        """A text's index in the caller's own list, and its id."""
        return number if number in self.texts else number - len(self.texts), self._given[number].id
