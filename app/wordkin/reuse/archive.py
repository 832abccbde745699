"""Which parts of the collection a text may copy, found by the trigrams that they share."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.collection.snapshot import Snapshot
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.reuse import tuning
from wordkin.reuse.answers import AuthoredText
from wordkin.reuse.groups import group_max, ranks
from wordkin.reuse.mending import Mender, Span
from wordkin.text.fingerprints import Fingerprinter


class Excerpts(NamedTuple):
    """A kept document, of which only `spans` are read."""

    number: int
    document: AuthoredText
    spans: list[Span]
    passages: list[int]  # those that the index named


class Archive:
    def __init__(self, model: LoadedModel, snapshot: Snapshot) -> None:
        self._model, self._snapshot = model, snapshot

    def passages_like(self, texts: Iterable[AuthoredText]) -> set[int]:
        """For each part of each text, the few passages that share the most rare trigrams."""
        found, fingerprinter = set[int](), Fingerprinter()
        for text in texts:
            mended, _ = Mender([text.text], self._is_known).mend(text.text)
            places, passages, _ = self._snapshot.passages_with(fingerprinter.trigrams(mended))
            others = ~np.isin(passages, self._own_passages(text))
            places, passages = places[others], passages[others]
            votes = np.bincount(places)[places] ** -tuning.ARCHIVE_DISCOUNT
            # Windows overlap by half, so that no copy is lost between two of them.
            for shift in (0, tuning.ARCHIVE_WINDOW // 2):
                found.update(_best((places + shift) // tuning.ARCHIVE_WINDOW, passages, votes))
        return found

    def excerpts(self, named: set[int]) -> list[Excerpts]:
        """The documents of these passages. Each is read with the one on either side."""
        around = {number + step for number in named for step in (-1, 0, 1)}
        passages, found = sorted(self._snapshot.stored.existing_passages(list(around))), []
        for number, group in groupby(passages, lambda passage: passage.document):
            own = list(group)
            if hits := [passage.number for passage in own if passage.number in named]:
                runs = [
                    list(run) for _, run in groupby(enumerate(own), lambda p: p[1].number - p[0])
                ]
                spans = [(run[0][1].start, run[-1][1].end) for run in runs]
                author = own[0].metadata.get("author")
                document = AuthoredText(
                    id=own[0].id,
                    text=self._snapshot.text(number),
                    author=author if isinstance(author, str | int) else None,
                )
                found.append(Excerpts(number, document, spans, hits))
        return found

    def _is_known(self, word: str) -> bool:
        return self._model.tokenizer.normalize(word) in self._model.ids

    def _own_passages(self, text: AuthoredText) -> list[int]:
        """The text's kept copy and its author's drafts, which would outvote a real source."""
        snapshot = self._snapshot
        own = [passage.number for passage in snapshot.passages_of(text.kept_id or "")]
        if text.author is not None and (query := snapshot.where({"author": text.author})):
            own += snapshot.search(query, snapshot.passage_count).passages.tolist()
        return own


def _best(windows: Array, passages: Array, votes: Array) -> list[int]:
    pairs, pair_of_vote = np.unique(windows << 32 | passages, return_inverse=True)
    totals = np.bincount(pair_of_vote, votes)
    least = np.maximum(
        tuning.SHARE_OF_LEADER * group_max(pairs >> 32, totals), tuning.ARCHIVE_VOTES
    )
    best_first = np.argsort(-totals, kind="stable")
    pairs = pairs[best_first[totals[best_first] >= least[best_first]]]
    return list((pairs[ranks(pairs >> 32) < tuning.CANDIDATES_PER_UNIT] & 0xFFFFFFFF).tolist())
