"""What a comparison found, as the answers to one text's check or to a class's."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from wordkin.arrays import Array, top
from wordkin.reuse.alignment import Links
from wordkin.reuse.answers import (
    KINDS,
    BatchReuse,
    NearMiss,
    Reuse,
    ReusedPassage,
    SourceShare,
    SuspiciousPair,
    Tampering,
    TextShare,
)
from wordkin.reuse.comparison import Comparison
from wordkin.reuse.groups import grouped
from wordkin.reuse.passages import describe
from wordkin.reuse.similarity import Containment
from wordkin.reuse.stretches import Origins, Stretch
from wordkin.reuse.tampering import signs_of_tampering

_NEAR_MISSES = 10  # of one text in a class, and of the archive's documents


class _Shares(NamedTuple):
    score: float
    verbatim: float
    paraphrased: float
    unquoted: float


class _Pair(NamedTuple):
    text: int
    source: int
    shares: _Shares
    similarity: float
    rows: Array  # of the links; its stretches would take far more memory


class _Findings:
    def __init__(self, model: str, check: Comparison, links: Links) -> None:
        self._check, self._texts, self._links = check, check.texts, links
        self._containment = Containment(check.texts)
        self._words = [
            int((~self._texts.is_ignored[self._texts.positions(n)]).sum()) for n in check.checked
        ]
        self._common = dict[str, Any](
            model=model, paraphrases_checked=bool(check.paraphrases), tampering=self._tampering()
        )

    def _tampering(self) -> list[Tampering]:
        strings, names = self._texts.strings, self._check.names
        return [
            sign
            for n in self._check.checked
            for sign in signs_of_tampering(strings[n], n, names[n].id)
        ]

    def _shares(self, text: int, stretches: Iterable[Stretch]) -> _Shares:
        """Where stretches overlap, a word counts once, and as the closest kind of copy."""
        own = self._texts.positions(text)
        kinds = np.full(own.stop - own.start, len(KINDS))
        for one in stretches:
            words = kinds[one.start - own.start : one.stop - own.start]
            np.minimum(words, KINDS.index(one.kind), out=words)
        reused, verbatim, paraphrased = kinds < len(KINDS), kinds == 0, kinds == len(KINDS) - 1
        parts = reused, verbatim, paraphrased, reused[self._texts.marks[own] == 0]
        return _Shares(*(round(np.count_nonzero(p) / max(self._words[text], 1), 6) for p in parts))

    def _similarities(self, text: int, unquoted: dict[int, float]) -> Array:
        """By source: the unquoted share, and of the rest the containment. -1 for one author."""
        check = self._check
        found = self._containment.of(text)[: check.sources.stop]
        found[list(unquoted)] += (1 - found[list(unquoted)]) * list(unquoted.values())
        return np.where(check.authors[: len(found)] == check.authors[text], -1, found.round(4))

    def _pair(self, text: int, source: int) -> dict[str, Any]:
        source_in, place, id = self._check.names[source]
        named = {"text": text, "text_id": self._check.names[text].id, "source": place}
        return named | {"source_id": id, "source_in": source_in}

    def _share(self, number: int, shares: _Shares, similarity: float) -> dict[str, Any]:
        source_in, index, id = self._check.names[number]
        named = {"index": index, "id": id, "source_in": source_in}
        return named | shares._asdict() | {"similarity": similarity}

    def _passages(self, text: int, origins: Origins) -> list[ReusedPassage]:
        return [describe(self._check, text, origins, one) for one in origins.stretches]


class OneText(_Findings):
    def answer(self) -> Reuse:
        check, origins = self._check, Origins(self._texts, 0, self._links)
        by_source = dict[int, list[Stretch]]()
        for stretch in sorted(origins.stretches, key=lambda stretch: stretch.source):
            by_source.setdefault(stretch.source, []).append(stretch)
        shares = {source: self._shares(0, own) for source, own in by_source.items()}
        similar = self._similarities(0, {source: own.unquoted for source, own in shares.items()})
        others = [n for n in top(similar, len(similar)).tolist() if similar[n] >= 0]
        return Reuse(
            **self._common,
            **self._shares(0, origins.stretches)._asdict(),
            similarity=similar.max(initial=0),
            words=self._words[0],
            sources=[
                SourceShare(**self._share(n, shares[n], similar[n]), same_id=check.same_id(0, n))
                for n in sorted(shares, key=lambda n: (-shares[n].unquoted, -shares[n].score))
            ],
            passages=self._passages(0, origins),
            near_misses=[
                NearMiss(**self._pair(0, n), similarity=similar[n])
                for place, n in enumerate(n for n in others if n not in shares)
                if place < _NEAR_MISSES or check.names[n].source_in == "sources"
            ],
        )


class Pairing(_Findings):
    """A class's texts in pairs, with each other and with their sources."""

    def __init__(self, model: str, check: Comparison) -> None:
        super().__init__(model, check, check.against_all())
        self._pairs_of_text, self._text_shares = list[list[_Pair]](), list[TextShare]()
        self._near_misses = list[tuple[float, int, int]]()
        texts, sources = self._texts.text_of_unit[self._links.units], self._links.sources
        rows_of_text: list[dict[int, Array]] = [{} for _ in check.checked]
        for rows in grouped(texts << 32 | sources):
            rows_of_text[texts[rows[0]]][int(sources[rows[0]])] = rows
        for text, rows_of in enumerate(rows_of_text):
            found = {n: self._origins(text, rows).stretches for n, rows in rows_of.items()}
            shares = {n: self._shares(text, own) for n, own in found.items() if own}
            similar = self._similarities(text, {n: own.unquoted for n, own in shares.items()})
            self._pairs_of_text.append(
                [_Pair(text, n, own, similar[n], rows_of[n]) for n, own in shares.items()]
            )
            total = self._shares(text, (one for own in found.values() for one in own))
            share = self._share(text, total, similar.max(initial=0))
            self._text_shares.append(TextShare(**share, words=self._words[text]))
            similar[list(shares)] = -1
            closest = top(similar, _NEAR_MISSES).tolist()
            self._near_misses += [(-similar[n], text, n) for n in closest if similar[n] >= 0]

    def answer(self, min_score: float, max_pairs: int) -> BatchReuse:
        """Two texts make one pair, scored for the one with the larger share."""
        worst, misses = dict[frozenset[int], _Pair](), dict[frozenset[int], NearMiss]()
        for pair in sorted((pair for own in self._pairs_of_text for pair in own), key=self._order):
            worst.setdefault(frozenset((pair.text, pair.source)), pair)
        for negated, *two in sorted(self._near_misses):
            if len(misses) < max_pairs and frozenset(two) not in worst:
                misses.setdefault(frozenset(two), NearMiss(**self._pair(*two), similarity=-negated))
        pairs = [pair for pair in worst.values() if pair.shares.score >= min_score]
        return BatchReuse(
            **self._common,
            pairs=[self._describe(pair) for pair in pairs[:max_pairs]],
            pairs_found=len(pairs),
            texts=self._text_shares,
            near_misses=list(misses.values()),
        )

    def pairs_of(self, text: int, min_score: float) -> list[SuspiciousPair]:
        """All of one text's pairs, each scored for that text, the worst first."""
        pairs = sorted(self._pairs_of_text[text], key=self._order)
        return [self._describe(pair) for pair in pairs if pair.shares.score >= min_score]

    def _origins(self, text: int, rows: Array) -> Origins:
        return Origins(self._texts, text, self._links.where(rows))

    def _order(self, pair: _Pair) -> tuple[float, float, bool, int, int]:
        is_classmate = pair.source in self._check.checked
        return -pair.shares.unquoted, -pair.shares.score, is_classmate, pair.text, pair.source

    def _describe(self, pair: _Pair) -> SuspiciousPair:
        return SuspiciousPair(
            **self._pair(pair.text, pair.source),
            **pair.shares._asdict(),
            similarity=pair.similarity,
            same_id=self._check.same_id(pair.text, pair.source),
            passages=self._passages(pair.text, self._origins(pair.text, pair.rows)),
        )
