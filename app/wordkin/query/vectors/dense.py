"""The dense space: the reduced vectors, and the index over them."""

import math
from collections.abc import Callable
from typing import Any

import faiss
import numpy as np

from wordkin.arrays import Array, spans, top, unit
from wordkin.errors import UnknownWord
from wordkin.formulas.metrics import Measure
from wordkin.query.core.cache import per_model
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.vectors.geometry import INFERRED, Geometry, Point, Scan
from wordkin.query.vectors.spelling import spelled_vector
from wordkin.store.parts import EXACT_UP_TO

_CALIBRATED_FOR = 13  # results that the index's nprobe finds: ten, and an analogy's own words
_WIDER = 4  # a list's centre says less about a score that is not linear
_RESCORED = 4  # words that get an exact cosine, for each that is wanted
_CACHED_ROWS = 256
_RAREST = 1000


class Dense(Geometry):
    name = "dense"

    def __init__(self, model: LoadedModel, measure: Measure) -> None:
        super().__init__(model, measure)
        self.unit, self.lengths = model.dense.unit, model.dense.lengths

    def locate(self, word: str, infer: bool = False) -> Point:
        model = self.model
        if not infer or model.find(word) is not None:
            found = model.id_of(word)
            is_zero = not self.lengths.item(found)
            return Point(model.entries[found], found, is_zero, lambda: self._stored(found))
        spelled = spelled_vector(model, word)
        if spelled is None or not spelled.any():
            raise UnknownWord(word, model.suggestions(word))
        # Spelling gives only a direction. A word that the corpus lacks is most like its rarest.
        length = np.median(self.lengths[self.lengths > 0][-_RAREST:])
        values = spelled.astype(np.float64) * length
        return Point(model.tokenizer.entry(word), INFERRED, False, lambda: values)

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
            found = self.search_index(point.values, n, limit, use_codes=False)
            if len(found) == min(n, limit):
                return found
        return super().shortlist(point, n, limit)

    def probes(self, limit: int) -> bool:
        """Whether a search among so many words is left to an approximate index."""
        return limit > EXACT_UP_TO and isinstance(self.model.stored.index, faiss.IndexIVFFlat)

    def search_index(self, vector: Array, n: int, limit: int, use_codes: bool = True) -> Array:
        """Up to n of the first `limit` words, by cosine.

        With `use_codes`, product-quantised codes choose the words whose cosines are computed.
        """
        index, query = self.model.stored.index, unit(vector).astype(np.float32)[None]
        if isinstance(index, faiss.IndexIVF):
            settings = faiss.SearchParametersIVF(
                nprobe=_lists_for(index, n * index.ntotal / limit),
                sel=faiss.IDSelectorRange(0, limit) if limit < index.ntotal else None,
            )
            found: Array = index.search(query, min(n, limit), params=settings)[1][0]
        elif use_codes and isinstance(index, faiss.IndexPQFastScan) and limit == index.ntotal:
            found = np.sort(index.search(query, min(_RESCORED * max(n, 100), limit))[1][0])
            found = found[top(np.vecdot(self.unit[found], query), n)]
        else:
            metric = faiss.METRIC_INNER_PRODUCT
            found = faiss.knn(query, self.unit[:limit], min(n, limit), metric)[1][0]
        # FAISS fills a short result with -1, which would index the last word.
        return np.asarray(found[(found >= 0) & (self.lengths[found] > 0)])

    def probe(self, inputs: Array, merit: Callable[[Array], Array], n: int) -> tuple[Array, Array]:
        """The words in the index's most promising lists, and their cosines with each input.

        `merit` scores rows of such cosines. Lists are chosen by the merit of their centres.
        """
        index = self.model.stored.index
        lists = index.invlists
        merits = merit(np.vecdot(_centres(self.model)[:, None], inputs))
        ids, cosines = [np.zeros(0, np.int64)], [np.zeros((0, len(inputs)), np.float32)]
        for chosen in top(merits, _lists_for(index, n * _WIDER)).tolist():
            # A list's vectors lie together in the index, and scattered in `unit`.
            if size := lists.list_size(chosen):
                codes = faiss.rev_swig_ptr(lists.get_codes(chosen), size * lists.code_size)
                cosines.append(np.vecdot(codes.view(np.float32).reshape(size, 1, -1), inputs))
                ids.append(faiss.rev_swig_ptr(lists.get_ids(chosen), size))
        return np.concatenate(ids), np.concatenate(cosines)

    def _stored(self, ids: Array | int) -> Array:
        return np.asarray(self.unit[ids] * self.lengths[ids, None].astype(np.float64))


def _lists_for(index: Any, results: float) -> int:
    return math.ceil(float(index.nprobe) * math.sqrt(max(results / _CALIBRATED_FOR, 1)))


@per_model
def _centres(model: LoadedModel) -> Array:
    index = model.stored.index
    return np.asarray(index.quantizer.reconstruct_n(0, index.nlist))
