"""The FAISS index, and the table of each word's nearest neighbours that answers most queries."""

import math
from functools import partial
from typing import Any

import faiss
import numpy as np
from threadpoolctl import threadpool_limits

from wordkin.arrays import Array, spans, top, unit
from wordkin.pipeline.index import quantized_scan
from wordkin.pipeline.index.clusters import Clusters, assign, compare_nearby
from wordkin.pipeline.index.neighbors import STORED_NEIGHBORS, NeighborTable
from wordkin.pipeline.runtime.runner import Runner
from wordkin.store.parts import EXACT_UP_TO, Neighbors
from wordkin.store.writer import ModelWriter

QUANTIZED_FROM = 20_000  # words; with fewer, loading the runtime takes longer than it saves
_TARGET_RECALL = 0.995  # a margin over the promised 0.99, as it is measured on a sample
_SAMPLE = 500
CODES_FROM = 25_000  # words; fewer are scanned within 3 ms
_QUERIES_PER_TASK = 16_384


def store_vectors(
    runner: Runner, writer: ModelWriter, vectors: Array, depth: int = STORED_NEIGHBORS
) -> Neighbors:
    """Write the vectors with their neighbours. `vectors` is scaled to unit rows.

    Returns each word's `depth` nearest, which may be more than are stored.
    A small vocabulary gets no index, as FAISS scans the vectors themselves.
    """
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))
    vectors /= np.where(lengths > 0, lengths, 1).astype(np.float32)[:, None]
    writer.arrays("vectors", unit=vectors, lengths=lengths.astype(np.float32))
    table = NeighborTable(vectors, lengths > 0, depth)
    if len(vectors) <= EXACT_UP_TO:
        _compare_all(runner, table)
        index = _product_quantizer(vectors) if len(vectors) > CODES_FROM else None
    else:
        index = _clustered_index(runner, table)
    nearest, stored = table.best_first(), np.s_[:, :STORED_NEIGHBORS]
    del table
    writer.arrays("neighbors", ids=nearest.ids[stored], scores=nearest.scores[stored])
    if index is not None:
        with threadpool_limits(runner.workers):
            index.add(vectors)
        writer.index(index)
    return nearest


def _compare_all(runner: Runner, table: NeighborTable) -> None:
    if table.size > STORED_NEIGHBORS and len(table.vectors) >= QUANTIZED_FROM:
        quantized_scan.fill(runner, table)
    else:
        runner.run(table.compare_onward, range(len(table.strips)), local=True)


def _product_quantizer(vectors: Array) -> Any:
    """Four bits for every two dimensions: ten times as fast to scan as the vectors."""
    dim = vectors.shape[1]
    pieces = dim // 2 if dim % 2 == 0 and dim >= 200 else dim
    index = faiss.IndexPQFastScan(dim, pieces, 4, faiss.METRIC_INNER_PRODUCT)
    index.pq.cp.niter = 8
    with threadpool_limits(1):
        index.train(vectors[:: len(vectors) // 1000])
    return index


def _clustered_index(runner: Runner, table: NeighborTable) -> Any:
    """An inverted file, probed as widely as a sample of these very vectors shows it must be."""
    vectors = table.vectors
    words, dim = vectors.shape
    lists = min(round(3 * math.sqrt(words)), words // 40)
    index = faiss.IndexIVFFlat(faiss.IndexFlatIP(dim), dim, lists, faiss.METRIC_INNER_PRODUCT)
    index.cp.max_points_per_centroid = 40
    with threadpool_limits(runner.workers):
        index.train(vectors)
    clusters = assign(runner, vectors, index.quantizer.reconstruct_n(0, lists))
    a, b, c = np.random.default_rng(0).choice(np.flatnonzero(table.usable), (3, _SAMPLE))
    needed = partial(_probes_needed, vectors, clusters)
    probes = needed(vectors[a], a[:, None])
    analogies = unit(vectors[b] - vectors[a] + vectors[c])
    index.nprobe = max(probes, needed(analogies, np.column_stack([a, b, c])))
    if probes > 0.35 * lists:  # then comparing every pair once is no slower, and exact
        _compare_all(runner, table)
        return index
    batches = [np.arange(span.start, span.stop) for span in spans(words, _QUERIES_PER_TASK)]
    runner.run(partial(compare_nearby, table, clusters, probes), batches, local=True)
    return index


def _probes_needed(vectors: Array, clusters: Clusters, queries: Array, inputs: Array) -> int:
    """How many of the nearest lists hold the target share of the queries' true top ten."""
    ranks, (centroids, homes, _) = [], clusters
    for span in spans(len(queries), 20):
        batch = queries[span]
        for query, scores, own in zip(batch, batch @ vectors.T, inputs[span], strict=True):
            scores[own] = -np.inf
            nearness = centroids @ query
            ranks += [np.sum(nearness >= nearness[homes[word]]) for word in top(scores, 10)]
    return int(np.quantile(ranks, _TARGET_RECALL, method="higher"))
