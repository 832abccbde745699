"""The dense space: the reduced vectors, and the index over them."""

import math

import faiss
import numpy as np

from wordkin.arrays import Array, spans, unit
from wordkin.errors import UnknownWord
from wordkin.formulas.metrics import Measure
from wordkin.query.geometry import INFERRED, Geometry, Point, Scan
from wordkin.query.lexicon import Lexicon
from wordkin.query.spelling import spelled_vector

EXACT_UP_TO = 200_000  # words; so few are scanned even where the index is approximate
_CALIBRATED_FOR = 10  # results: what the build chose the index's nprobe for
_CACHED_ROWS = 256
_RAREST = 1000


class Dense(Geometry):
    name = "dense"

    def __init__(self, lexicon: Lexicon, measure: Measure) -> None:
        super().__init__(lexicon, measure)
        self.unit, self.lengths = lexicon.dense.unit, lexicon.dense.lengths

    def locate(self, word: str, infer: bool = False) -> Point:
        lexicon = self.lexicon
        if not infer or lexicon.find(word) is not None:
            found = lexicon.id_of(word)
            return Point(lexicon.entries[found], found, self._stored(found))
        spelled = spelled_vector(lexicon, word)
        if spelled is None or not spelled.any():
            raise UnknownWord(word, lexicon.suggestions(word))
        # Spelling gives only a direction. A word that the corpus lacks is most like its rarest.
        length = np.median(self.lengths[self.lengths > 0][-_RAREST:])
        return Point(lexicon.tokenizer.entry(word), INFERRED, spelled.astype(np.float64) * length)

    def between(self, a: Point, b: Point) -> float:
        return float(self.measure(a.values, b.values))

    def scores(self, point: Point, ids: Array) -> Array:
        scores = np.empty(len(ids))
        for span in spans(len(ids), _CACHED_ROWS):
            scores[span] = self.measure(point.values, self._stored(ids[span]))
        return scores

    def cosines(self, point: Point, limit: int) -> Array:
        # vecdot takes half the time of BLAS's product of a matrix and a vector.
        return np.asarray(np.vecdot(self.unit[:limit], unit(point.values).astype(np.float32)))

    def products(self, point: Point, limit: int) -> Array:
        lengths = self.lengths[:limit].astype(np.float64) * np.linalg.norm(point.values)
        return np.asarray(self.cosines(point, limit) * lengths)

    def scan_cells(self, point: Point, limit: int) -> Scan:
        values, distances = point.values.astype(np.float32), np.empty(limit)
        for span in spans(limit, _CACHED_ROWS):
            distances[span] = self.measure(values, self.unit[span] * self.lengths[span, None])
        return Scan(-distances)

    def shortlist(self, point: Point, n: int, limit: int) -> Array:
        if self.measure.metric == "cosine" and (limit == len(self.unit) or self.probes(limit)):
            found = self.search_index(point.values, n, limit)
            if len(found) == min(n, limit):
                return found
        return super().shortlist(point, n, limit)

    def probes(self, limit: int) -> bool:
        """Whether a search among so many words is left to an approximate index."""
        return limit > EXACT_UP_TO and isinstance(self.lexicon.model.index, faiss.IndexIVF)

    def search_index(self, vector: Array, n: int, limit: int, sure_of: int | None = None) -> Array:
        """Up to n ids by cosine. An approximate index looks hard enough for the first `sure_of`."""
        index, settings = self.lexicon.model.index, None
        if index is None:
            return np.zeros(0, np.int64)
        if isinstance(index, faiss.IndexIVF):
            depth = max((sure_of or n) / _CALIBRATED_FOR, 1) * index.ntotal / limit
            settings = faiss.SearchParametersIVF(
                nprobe=math.ceil(index.nprobe * math.sqrt(depth)),
                sel=faiss.IDSelectorRange(0, limit) if limit < index.ntotal else None,
            )
        query = unit(vector).astype(np.float32)[None]
        found: Array = index.search(query, min(n, limit), params=settings)[1][0]
        # FAISS fills a short result with -1, which would index the last word.
        return np.asarray(found[(found >= 0) & (self.lengths[found] > 0)])

    def _stored(self, ids: Array | int) -> Array:
        return np.asarray(self.unit[ids] * self.lengths[ids, None].astype(np.float64))
