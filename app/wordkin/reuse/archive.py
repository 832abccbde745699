"""Which parts of a model's kept documents a text may copy, found by the trigrams they share."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import Unanswerable
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.reuse import tuning
from wordkin.reuse.answers import AuthoredText
from wordkin.reuse.groups import group_max, grouped, ranks
from wordkin.reuse.mending import Mender, Span
from wordkin.text.fingerprints import Fingerprinter


class Excerpts(NamedTuple):
    """A kept document, of which only `spans` are read."""

    number: int
    id: str
    text: str
    spans: list[Span]
    blocks: list[int]  # those that the index named


class Archive:
    def __init__(self, model: LoadedModel) -> None:
        documents, index = model.stored.kept_documents, model.stored.archive_index
        if documents is None or index is None:
            raise Unanswerable(
                f"{model.label} has no archive, as it does not keep its documents. "
                "Build it with --keep-documents."
            )
        self._model, self._documents, self._index = model, documents, index

    def blocks_like(self, texts: Iterable[AuthoredText]) -> set[int]:
        """For each part of each text, the few blocks that share the most rare trigrams with it."""
        found, fingerprinter = set[int](), Fingerprinter()
        for text in texts:
            mended, _ = Mender([text.text], self._is_known).mend(text.text)
            places, blocks, votes = self._shared(fingerprinter.trigrams(mended), text.kept_id)
            # Windows overlap by half, so that no copy is lost between two of them.
            for shift in (0, tuning.ARCHIVE_WINDOW // 2):
                found.update(_best_blocks((places + shift) // tuning.ARCHIVE_WINDOW, blocks, votes))
        return found

    def excerpts(self, blocks: set[int]) -> list[Excerpts]:
        """The documents of these blocks. Each block is read with the one on either side."""
        index, named, found = self._index, np.array(sorted(blocks), np.int64), []
        for own in (named[rows] for rows in grouped(index.documents[named])):
            number = index.documents.item(own[0])
            around = np.unique((own[:, None] + [-1, 0, 1]).clip(0, len(index.documents) - 1))
            around = around[index.documents[around] == number]
            runs = np.split(around, np.flatnonzero(np.diff(around) > 1) + 1)
            spans = [(index.starts.item(run[0]), index.stops.item(run[-1])) for run in runs]
            id, _, text = self._documents[number]
            found.append(Excerpts(number, id, text, spans, own.tolist()))
        return found

    def _is_known(self, word: str) -> bool:
        return self._model.tokenizer.normalize(word) in self._model.ids

    def _shared(self, trigrams: Array, id: str | None) -> tuple[Array, Array, Array]:
        """Each trigram's place, a block that has it, and its vote, which falls if many have it."""
        places, blocks = self._index.blocks_with(trigrams)
        if id is not None and (own := self._documents.find(id)) is not None:
            others = self._index.documents[blocks] != own
            places, blocks = places[others], blocks[others]
        return places, blocks, np.bincount(places)[places] ** -tuning.ARCHIVE_DISCOUNT


def _best_blocks(windows: Array, blocks: Array, votes: Array) -> list[int]:
    pairs, pair_of_vote = np.unique(windows << 32 | blocks, return_inverse=True)
    totals = np.bincount(pair_of_vote, votes)
    least = np.maximum(
        tuning.SHARE_OF_LEADER * group_max(pairs >> 32, totals), tuning.ARCHIVE_VOTES
    )
    best_first = np.argsort(-totals, kind="stable")
    pairs = pairs[best_first[totals[best_first] >= least[best_first]]]
    return list((pairs[ranks(pairs >> 32) < tuning.CANDIDATES_PER_UNIT] & 0xFFFFFFFF).tolist())
