"""Where a shard has the vocabulary's words and multi-word terms."""

from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.pipeline.corpus.shards import SENTENCE_END, UNIT_END, renumber
from wordkin.pipeline.corpus.vocabulary import EncodedShard


class Mentions(NamedTuple):
    """In order of their starts. A term overlaps its words, and perhaps other terms."""

    tokens: Array  # the whole stream in the model's ids, with its marks
    starts: Array
    ends: Array
    sentences: Array  # numbered through the shard
    ids: Array


def mentions(shard: EncodedShard, wanted: Array) -> Mentions:
    """Those in prose. `wanted` is a mask over the vocabulary."""
    tokens, terms = renumber(shard.shard["tokens"], shard.ids()), shard.terms()
    words = np.flatnonzero(tokens >= 0)
    starts = np.concatenate([words, terms.starts], dtype=np.int32)
    ends = np.concatenate([words + 1, terms.starts + terms.lengths], dtype=np.int32)
    ids = np.concatenate([tokens[words], terms.ids], dtype=np.int32)
    kept = np.flatnonzero(wanted[ids] & shard.shard.in_prose()[starts])
    kept = kept[np.argsort(starts[kept], kind="stable")]
    sentences = np.cumsum((tokens == UNIT_END) | (tokens == SENTENCE_END), dtype=np.int32)
    return Mentions(tokens, starts[kept], ends[kept], sentences[starts[kept]], ids[kept])
