"""Searching for many words at once, each among the members of its nearest clusters."""

from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, spans
from wordkin.pipeline.index.neighbors import NeighborTable
from wordkin.pipeline.runtime.runner import Runner


class Clusters(NamedTuple):
    centroids: Array
    homes: Array  # each vector's cluster
    members: list[Array]


def assign(runner: Runner, vectors: Array, centroids: Array) -> Clusters:
    def nearest(span: slice) -> Array:
        return np.asarray((vectors[span] @ centroids.T).argmax(axis=1))

    homes = np.concatenate(list(runner.local_map(nearest, spans(len(vectors), 4096))))
    order = np.argsort(homes, kind="stable")
    members = np.split(order, np.searchsorted(homes[order], np.arange(1, len(centroids))))
    return Clusters(centroids, homes, members)


def compare_nearby(table: NeighborTable, clusters: Clusters, probes: int, words: Array) -> None:
    """Each cluster meets all the words that probe it in one product."""
    vectors = table.vectors[words]
    probing = np.zeros((len(clusters.centroids), len(words)), bool)
    for span in spans(len(words), 1024):
        nearness = vectors[span] @ clusters.centroids.T
        probing[:, span] = (nearness >= np.partition(nearness, -probes)[:, -probes, None]).T
    for probed_by, candidates in zip(probing, clusters.members, strict=True):
        own = np.flatnonzero(probed_by)
        table.offer(vectors[own] @ table.vectors[candidates].T, words[own], candidates)
