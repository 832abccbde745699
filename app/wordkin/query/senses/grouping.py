"""Splitting unit vectors into groups, with no random start.

Ward's (1963) tree is cut into twice the groups wanted. Those are then joined a few at a time, with
single vectors moved between them after each step, which undoes the tree's early mistakes.
"""

from collections.abc import Iterator

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from wordkin.arrays import Array, unit

_SWEEPS = 30
_SMALLEST_GAIN = 1e-9  # so that rounding cannot move a vector back and forth
_GOOD_ENOUGH = 0.9  # silhouettes creep upward as real groups are cut into pairs


def split(vectors: Array, groups: int, weights: Array | None = None) -> Array:
    """Each vector's group, from 0 to `groups` - 1. No group is empty."""
    if groups == 1:
        return np.zeros(len(vectors), np.int64)
    *_, labels = _descend(vectors, min(2 * groups, len(vectors)), groups, weights)
    return labels


def split_naturally(vectors: Array, most: int) -> Array:
    """The fewest groups, from 2 to `most`, whose mean silhouette comes near the best."""
    if most < 2:
        return split(vectors, 1)
    splits = list(_descend(vectors, most, 2))[::-1]
    widths = np.array([silhouette(vectors, labels) for labels in splits])
    return splits[np.argmax(widths >= min(widths.max(), _GOOD_ENOUGH * widths.max()))]


def tree(vectors: Array, method: str) -> Array:
    """scipy's linkage matrix: by Euclidean distance for "ward", and otherwise by 1 - cosine."""
    distances = (1 - squareform(vectors @ vectors.T, checks=False)).clip(0)
    joins: Array = hierarchy.linkage(
        np.sqrt(2 * distances) if method == "ward" else distances, method
    )
    return joins


def cut(joins: Array, groups: int) -> Array:
    """Exactly `groups` groups, which scipy's `fcluster` does not give where heights tie."""
    size = len(joins) + 1
    roots = np.arange(2 * size - 1)
    for step in reversed(range(size - groups)):
        roots[joins[step, :2].astype(int)] = roots[size + step]
    labels: Array = np.unique(roots[:size], return_inverse=True)[1]
    return labels


def sums(vectors: Array, labels: Array) -> Array:
    """The sum of each group's vectors."""
    members = np.equal.outer(np.arange(labels.max() + 1), labels)
    return np.asarray(members.astype(vectors.dtype) @ vectors)


def silhouette(vectors: Array, labels: Array) -> float:
    """Rousseeuw's (1987) mean silhouette by cosine distance: -1 to 1, and 0 for a single group."""
    sizes = np.bincount(labels)
    if len(sizes) < 2:
        return 0.0
    own = np.arange(len(vectors)), labels
    points = unit(vectors.astype(np.float64))
    distances = (sizes - points @ sums(points, labels).T).clip(0)  # summed over each group
    inside = distances[own] / np.maximum(sizes[labels] - 1, 1)
    distances[own] = np.inf
    outside = (distances / sizes).min(axis=1)
    widths = (outside - inside) / np.maximum(np.maximum(inside, outside), 1e-6)
    return float(np.where(sizes[labels] > 1, widths, 0).mean())


def _descend(
    vectors: Array, most: int, fewest: int, weights: Array | None = None
) -> Iterator[Array]:
    """Splits into ever fewer groups, about a tenth fewer each time."""
    points = vectors.astype(np.float64) * (1 if weights is None else weights[:, None])
    labels = _refine(points, cut(tree(vectors, "ward"), most))
    yield labels
    while (groups := labels.max() + 1) > fewest:
        joins = min(max(groups // 10, 1), groups - fewest)
        labels = _refine(points, _join(sums(points, labels), joins)[labels])
        yield labels


def _join(totals: Array, joins: int) -> Array:
    """New numbers for groups, once the pairs whose sums lose least length are joined."""
    dots = totals @ totals.T
    squares = dots.diagonal()
    apart = np.add.outer(np.sqrt(squares), np.sqrt(squares))
    losses = apart - np.sqrt(np.abs(np.add.outer(squares, squares) + 2 * dots))
    np.fill_diagonal(losses, np.inf)
    numbers = np.arange(len(totals))
    for _ in range(joins):
        pair = list(divmod(losses.argmin(), len(totals)))
        numbers[pair] = min(pair)
        losses[pair] = losses[:, pair] = np.inf
    return np.asarray(np.unique(numbers, return_inverse=True)[1])


def _refine(points: Array, labels: Array) -> Array:
    """Move single points while that raises the sum of cosines with the groups' centres.

    This is Hartigan's (1975) k-means on the sphere. The usual batch k-means barely moves in
    hundreds of dimensions, where a vector's own share of its centre holds it in place.
    """
    totals = sums(points, labels)
    for _ in range(_SWEEPS):
        restless = np.flatnonzero(_best_groups(points, labels, totals) != labels)
        if not len(restless):
            break
        for row in restless:
            best = _best_groups(points[row, None], labels[row, None], totals)[0]
            totals[labels[row]] -= points[row]
            totals[best] += points[row]
            labels[row] = best
    return labels


def _best_groups(points: Array, labels: Array, totals: Array) -> Array:
    """The group whose sum each point lengthens most. A point that is alone gains most there."""
    own = np.arange(len(points)), labels
    squares = np.einsum("ij,ij->i", points, points)
    before = np.einsum("ij,ij->i", totals, totals)
    dots = points @ totals.T
    gains = np.sqrt(np.abs(before + 2 * dots + squares[:, None])) - np.sqrt(before)
    without = np.sqrt(np.abs(before[labels] - 2 * dots[own] + squares))
    alone = without < 1e-5 * np.sqrt(squares)
    gains[own] = np.where(alone, np.inf, np.sqrt(before[labels]) - without + _SMALLEST_GAIN)
    return np.asarray(gains.argmax(axis=1))
