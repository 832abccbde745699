"""Word families, found in the model itself, so that the forms of a word share their evidence.

A rule swaps one ending for another, as from walks to walked. It counts if many stems take both
endings and their vectors agree. Each relative, moved by the rule's mean offset, is then a second
estimate of a word's vector.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, groupby

import numpy as np
from scipy import sparse

from wordkin.arrays import Array, spans, unit

_SHORTEST_STEM, _LONGEST_ENDING = 3, 5
_FEWEST_STEMS = 25
_MOST_FORMS = 60  # of one stem; the most frequent are kept
_AGREEING = 0.2  # the cosine at which two forms support their rule
_LEAST_SUPPORT = 0.3  # the share of a rule's pairs that must agree
_UNRELATED, _RELATED = 0.15, 0.4  # a pair's trust rises from 0 to 1 between these cosines


def estimates(words: Sequence[str], vectors: Array, reliability: Array) -> Array:
    """For each word, its relatives' mean estimate; shorter where they are few or doubtful.

    `vectors` have length 1. A word with no `reliability` belongs to no family.
    """
    offsets, links = list[Array](), []
    for first, second in _rules(words, np.flatnonzero(reliability).tolist()):
        a, b = vectors[first], vectors[second]
        agreeing = np.einsum("ij,ij->i", a, b) > _AGREEING
        if agreeing.sum() < 10 or agreeing.mean() < _LEAST_SUPPORT:
            continue
        offset = (b - a)[agreeing].mean(axis=0)
        cosines = np.sum(unit(a + offset) * b + unit(b - offset) * a, axis=1) / 2
        trust = np.interp(cosines, [_UNRELATED, _RELATED], [0, agreeing.mean()])
        for word, relative, shift in ((second, first, offset), (first, second, -offset)):
            rule = np.full(len(word), len(offsets))
            links.append((word, relative, rule, trust * reliability[relative]))
            offsets.append(shift)
    estimated = np.zeros_like(vectors)
    if not links:
        return estimated
    word, relative, rule, weight = map(np.concatenate, zip(*links, strict=True))
    weight = (weight / (1 + np.bincount(word, weight)[word])).astype(np.float32)
    relatives = sparse.csr_array((weight, (word, relative)), shape=(len(words), len(words)))
    rules = sparse.csr_array((weight, (word, rule)), shape=(len(words), len(offsets)))
    shifts = np.array(offsets)
    for span in spans(len(words), 8192):
        estimated[span] = relatives[span] @ vectors + rules[span] @ shifts
    return estimated


def _splits(word: str) -> Iterator[tuple[str, str]]:
    for cut in range(max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING), len(word) + 1):
        yield word[:cut], word[cut:]


def _rules(words: Sequence[str], candidates: list[int]) -> Iterator[tuple[Array, Array]]:
    """For each pair of endings that enough stems share, the ids of the words with either."""
    candidates = [i for i in candidates if not any(map(str.isdigit, words[i]))]
    uses = Counter(ending for i in candidates for _, ending in _splits(words[i]))
    endings = {e: n for n, e in enumerate(e for e in uses if uses[e] >= _FEWEST_STEMS)}

    def opening(i: int) -> str:
        return words[i][:_SHORTEST_STEM]

    found = array("q")
    for _, alike in groupby(sorted(candidates, key=opening), opening):
        forms = defaultdict[str, list[tuple[str, int]]](list)
        for i in alike:
            for stem, ending in _splits(words[i]):
                if ending in endings:
                    forms[stem].append((ending, i))
        for members in forms.values():
            for (a, i), (b, j) in combinations(sorted(members[:_MOST_FORMS]), 2):
                if a[:1] != b[:1]:  # otherwise a longer stem has this pair
                    found.extend((endings[a] * len(endings) + endings[b], i, j))
    pairs = np.array(found).reshape(-1, 3)
    pairs = pairs[np.argsort(pairs[:, 0], kind="stable")]
    _, starts, sizes = np.unique(pairs[:, 0], return_index=True, return_counts=True)
    for start, size in zip(starts, sizes, strict=True):
        if size >= _FEWEST_STEMS:
            yield pairs[start : start + size, 1], pairs[start : start + size, 2]
