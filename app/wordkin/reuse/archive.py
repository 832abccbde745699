"""Which parts of the collection a text may reuse: by shared trigrams, and by meaning."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.collection.snapshot import Snapshot
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.reuse.answers import AuthoredText
from wordkin.reuse.groups import group_max, ranks
from wordkin.reuse.meanings import Meanings, Memo
from wordkin.reuse.mending import Mender, Span
from wordkin.reuse.seeds import PER_UNIT, SHARE_OF_BEST
from wordkin.reuse.texts import read_texts, without_addresses
from wordkin.text.fingerprints import Fingerprinter

# Lower numbers read more, and take longer.
_WINDOW, _LEAST_VOTES = 64, 4.0  # words whose trigrams vote together, and what a passage needs
_LEAST_COSINE = 0.25  # of a passage with three sentences, on from their topic level to 1
_SENTENCES_A_PASSAGE = 4  # a text has one passage encoded for so many, and a few more
_PARAGRAPH = 1000  # characters; a shorter passage is encoded with the sentences around it


class Excerpts(NamedTuple):
    """A kept document, of which only `spans` are read, and only `like_in_meaning` encoded."""

    number: int
    document: AuthoredText
    spans: list[Span]
    like_in_meaning: list[Span]
    passages: list[int]  # those that the indexes named


class Archive:
    def __init__(self, model: LoadedModel, snapshot: Snapshot) -> None:
        self._model, self._snapshot = model, snapshot

    def like_in_wording(self, texts: Iterable[AuthoredText]) -> set[int]:
        """For each part of each text, the few passages that share the most rare trigrams."""
        found, fingerprinter = set[int](), Fingerprinter()
        for text in texts:
            mended, _ = Mender([text.text], self._is_known).mend(without_addresses(text.text))
            places, passages, _ = self._snapshot.passages_with(fingerprinter.trigrams(mended))
            others = ~np.isin(passages, self._own_passages(text))
            places, passages = places[others], passages[others]
            votes = np.bincount(places)[places] ** -0.25
            # Windows overlap by half, so that no copy is lost between two of them.
            for shift in (0, _WINDOW // 2):
                found.update(_best((places + shift) // _WINDOW, passages, votes))
        return found

    def like_in_meaning(self, given: Sequence[AuthoredText], memo: Memo | None) -> set[int]:
        """The passages that are nearest to each three sentences, if they are near enough."""
        if memo is None or not (encoder := self._model.encoder):
            return set()
        texts, found = read_texts(self._model, [text.text for text in given]), set[int]()
        meanings = Meanings(texts, texts.units(range(len(given))), encoder, memo)
        for number, text in enumerate(given):
            units, own = texts.units(range(number, number + 1))[1::2], self._own_passages(text)
            nearest = self._snapshot.nearest(encoder, meanings.windows[units], 2 + len(own))
            ranked = sorted(
                (place, (level - cosine) / (1 - level), passage)
                for hits, level in zip(nearest, meanings.topic_level[units], strict=True)
                for others in [~np.isin(hits.passages, own)]
                for place, (passage, cosine) in enumerate(
                    zip(hits.passages[others][:2].tolist(), hits.scores[others], strict=False)
                )
            )
            near = dict.fromkeys(passage for _, far, passage in ranked if -far > _LEAST_COSINE)
            found.update(list(near)[: 2 * len(units) // _SENTENCES_A_PASSAGE + 3])
        return found

    def excerpts(self, named: set[int], to_encode: set[int]) -> list[Excerpts]:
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
                like = [_paragraph(one.start, one.end) for one in own if one.number in to_encode]
                found.append(Excerpts(number, document, spans, like, hits))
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


def _paragraph(start: int, end: int) -> Span:
    more = max(_PARAGRAPH - (end - start), 0) // 2
    return start - more, end + more


def _best(windows: Array, passages: Array, votes: Array) -> list[int]:
    pairs, pair_of_vote = np.unique(windows << 32 | passages, return_inverse=True)
    totals = np.bincount(pair_of_vote, votes)
    least = np.maximum(SHARE_OF_BEST * group_max(pairs >> 32, totals), _LEAST_VOTES)
    best_first = np.argsort(-totals, kind="stable")
    pairs = pairs[best_first[totals[best_first] >= least[best_first]]]
    return list((pairs[ranks(pairs >> 32) < PER_UNIT] & 0xFFFFFFFF).tolist())
