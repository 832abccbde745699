"""A class's texts in pairs, with each other and with their sources."""

from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.reuse.answers import BatchReuse, SuspiciousPair, TextShare
from wordkin.reuse.comparison import Comparison
from wordkin.reuse.groups import grouped


class _Pair(NamedTuple):
    score: float
    unquoted: float
    text: int
    source: int
    rows: Array  # of the alignments; its stretches would take far more memory


class Pairing:
    def __init__(self, check: Comparison) -> None:
        self._check, self._found = check, check.against_all()
        self._reused = np.zeros(len(check.collection.words), bool)
        self._pairs_of_text: list[list[_Pair]] = [[] for _ in check.texts]
        texts, sources = check.collection.text_of_unit[self._found.units], self._found.sources
        for rows in grouped(texts << 32 | sources):
            text, stretches = int(texts[rows[0]]), check.stretches(self._found.where(rows))
            for stretch in stretches:
                self._reused[stretch.start : stretch.stop] = True
            if score := check.score(text, stretches):
                self._pairs_of_text[text].append(
                    _Pair(score, check.unquoted(text, stretches), text, int(sources[rows[0]]), rows)
                )

    def answer(self, model: str, min_score: float, max_pairs: int) -> BatchReuse:
        pairs = [pair for pair in self._worst_first() if pair.score >= min_score]
        return BatchReuse(
            model=model,
            pairs=[self._describe(pair) for pair in pairs[:max_pairs]],
            pairs_found=len(pairs),
            texts=self._shares(),
            tampering=self._check.tampering(),
        )

    def pairs_of(self, text: int, min_score: float) -> list[SuspiciousPair]:
        """All of one text's pairs, each scored for that text, the worst first."""
        pairs = sorted(self._pairs_of_text[text], key=self._order)
        return [self._describe(pair) for pair in pairs if pair.score >= min_score]

    def _order(self, pair: _Pair) -> tuple[float, float, bool, int, int]:
        return -pair.unquoted, -pair.score, pair.source in self._check.texts, pair.text, pair.source

    def _worst_first(self) -> list[_Pair]:
        """Two texts make one pair, scored for the one with the larger share."""
        worst: dict[frozenset[int], _Pair] = {}
        for pair in sorted((pair for own in self._pairs_of_text for pair in own), key=self._order):
            worst.setdefault(frozenset((pair.text, pair.source)), pair)
        return list(worst.values())

    def _shares(self) -> list[TextShare]:
        check = self._check
        words = check.count_by_text(self._reused)
        unquoted = check.count_by_text(self._reused & (check.citations == 0))
        return [
            TextShare(
                **check.share(n, check.fraction(n, words[n]), check.fraction(n, unquoted[n])),
                words=check.words[n],
            )
            for n in check.texts
        ]

    def _describe(self, pair: _Pair) -> SuspiciousPair:
        check = self._check
        stretches, source = check.stretches(self._found.where(pair.rows)), check.names[pair.source]
        return SuspiciousPair(
            text=pair.text,
            text_id=check.names[pair.text].id,
            source=source.place,
            source_id=source.id,
            source_in=source.source_in,
            same_id=check.same_id(pair.text, pair.source),
            score=pair.score,
            verbatim=check.verbatim(pair.text, stretches),
            unquoted=check.unquoted(pair.text, stretches),
            passages=check.passages(pair.text, stretches),
        )
