"""Finding every occurrence of given terms in a shard, by a trie that is walked level by level."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordkin.arrays import Array
from wordkin.pipeline.corpus.shards import MARKS
from wordkin.pipeline.corpus.vocabulary import EncodedShard, Occurrences

_NO_TERM = -1


@dataclass(frozen=True)
class Trie:
    """Its letters are classes of words: a word's singular and plural are one."""

    classes: Array  # for each word; 0 if no term has it
    roots: Array  # for each class, the node that it leads to as a first word, or 0
    edges: Array  # `node << 32 | class`, ascending
    children: Array  # the node that each edge leads to
    terms: Array  # the one that ends at each node


def build_trie(keys: Sequence[str], spellings: Iterable[tuple[Sequence[str], int]]) -> Trie:
    """`keys` are the words' `term_key`s. Each spelling is such keys, and its term's id."""
    classes, edges, terms = dict[str, int](), dict[int, int](), [_NO_TERM]
    for spelling, term in spellings:
        node = 0
        for key in spelling:
            edge = node << 32 | classes.setdefault(key, len(classes) + 1)
            if (node := edges.setdefault(edge, len(terms))) == len(terms):
                terms.append(_NO_TERM)
        terms[node] = term
    ascending = [*sorted(edges), 2**62]  # the last keeps a search within bounds
    return Trie(
        np.array([classes.get(key, 0) for key in keys], np.int32),
        np.array([edges.get(first, 0) for first in range(len(classes) + 1)], np.int32),
        np.array(ascending),
        np.array([edges.get(edge, 0) for edge in ascending], np.int32),
        np.array(terms, np.int32),
    )


def with_terms(folder: Path, trie: Trie, shard: EncodedShard) -> EncodedShard:
    """Terms may overlap and nest, and each occurrence counts."""
    by_id = np.append(trie.classes, 0)  # the last serves RARE
    by_token = np.append(by_id[shard.ids()], np.zeros_like(MARKS)).astype(np.int32)
    classes = by_token[shard.shard["tokens"]]
    starts = np.flatnonzero((trie.roots > 0)[classes[:-1]] & (classes[1:] > 0))
    nodes, length, found = trie.roots[classes[starts]], 1, [np.zeros((3, 0), np.int32)]
    while len(starts):
        edges = nodes.astype(np.int64) << 32 | classes[starts + length]
        places = np.searchsorted(trie.edges, edges)
        matched = np.flatnonzero(trie.edges[places] == edges)
        starts, nodes, length = starts[matched], trie.children[places[matched]], length + 1
        ended = np.flatnonzero(trie.terms[nodes] != _NO_TERM)
        lengths = np.full(len(ended), length)
        found.append(np.array([starts[ended], lengths, trie.terms[nodes[ended]]], np.int32))
    listed = np.concatenate(found, axis=1)
    return shard.with_terms(folder, Occurrences(*listed[:, np.argsort(listed[0], kind="stable")]))
