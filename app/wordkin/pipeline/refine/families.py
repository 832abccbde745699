"""Letting the forms of a word share their evidence.

A rule swaps one ending for another, as from walks to walked, and moves a vector by much the same
offset whatever the word (Soricut and Och 2015). So each form, moved by its rule's offset, is a
second estimate of another form's vector.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
from rapidfuzz.distance import Prefix
from scipy import sparse

from wordkin.arrays import Array, spans, unit

# Set on wiki-40m by the similarity and analogy sets. Looser values let look-alikes blur a word.
_MOST_FORMS = 30  # of one word; the most frequent are kept
_AGREEING = 0.2  # the cosine at which two forms support their rule
_FEWEST_PAIRS = 10  # that must agree, for a rule's offset to be known
_UNRELATED, _RELATED = 0.15, 0.4  # a pair's trust rises from 0 to 1 between these cosines


def estimates(
    words: Sequence[str], keys: Sequence[frozenset[str]], vectors: Array, reliability: Array
) -> Array:
    """For each word, its other forms' mean estimate; shorter where they are few or doubtful.

    `keys` are `Language.form_keys`, and `vectors` have length 1. A word with no `reliability`
    belongs to no family.
    """
    offsets, links = list[Array](), []
    for first, second in _rules(words, keys, np.flatnonzero(reliability).tolist()):
        if found := _offset_and_trust(vectors[first], vectors[second]):
            offset, trust = found
            for word, relative, shift in ((second, first, offset), (first, second, -offset)):
                rule = np.full(len(word), len(offsets))
                links.append((word, relative, rule, trust * reliability[relative]))
                offsets.append(shift)
    if not links:
        return np.zeros_like(vectors)
    return _weighted_means(
        vectors, np.array(offsets), *map(np.concatenate, zip(*links, strict=True))
    )


def _rules(
    words: Sequence[str], keys: Sequence[frozenset[str]], candidates: list[int]
) -> Iterator[Array]:
    """For each common pair of endings, the ids of the forms with either, as two rows."""
    forms = defaultdict[str, list[int]](list)
    for word in candidates:
        for key in keys[word]:
            forms[key].append(word)
    pairs = defaultdict[tuple[str, str], set[tuple[int, int]]](set)
    for members in forms.values():
        for a, b in combinations(sorted(members[:_MOST_FORMS], key=words.__getitem__), 2):
            stem = Prefix.similarity(words[a], words[b])
            pairs[words[a][stem:], words[b][stem:]].add((a, b))
    for endings in sorted(endings for endings in pairs if len(pairs[endings]) >= _FEWEST_PAIRS):
        yield np.array(sorted(pairs[endings])).T


def _offset_and_trust(a: Array, b: Array) -> tuple[Array, Array] | None:
    """A rule's mean offset from a to b, and how far each pair bears it out."""
    agreeing = np.vecdot(a, b) > _AGREEING
    if agreeing.sum() < _FEWEST_PAIRS:
        return None
    offset = (b - a)[agreeing].mean(axis=0)
    cosines = (np.vecdot(unit(a + offset), b) + np.vecdot(unit(b - offset), a)) / 2
    return offset, np.interp(cosines, [_UNRELATED, _RELATED], [0, agreeing.mean()])


def _weighted_means(
    vectors: Array, offsets: Array, word: Array, relative: Array, rule: Array, weight: Array
) -> Array:
    weight = (weight / (1 + np.bincount(word, weight)[word])).astype(np.float32)
    relatives = sparse.csr_array((weight, (word, relative)), shape=(len(vectors),) * 2)
    rules = sparse.csr_array((weight, (word, rule)), shape=(len(vectors), len(offsets)))
    means = np.empty_like(vectors)
    for span in spans(len(vectors), 8192):
        means[span] = relatives[span] @ vectors + rules[span] @ offsets
    return means
