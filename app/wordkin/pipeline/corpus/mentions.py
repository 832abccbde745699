"""Where a shard has the vocabulary's words and multi-word terms."""

from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.pipeline.corpus.shards import MARKS, SENTENCE_END, UNIT_END, renumber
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
    in_prose = shard.shard.in_prose()
    words = np.flatnonzero(np.append(wanted, [False] * len(MARKS))[tokens] & in_prose)
    words, longer = words.astype(np.int32), wanted[terms.ids] & in_prose[terms.starts]
    places, firsts = np.searchsorted(words, terms.starts[longer], "right"), terms.starts[longer]
    starts = np.insert(words, places, firsts)
    ends = np.insert(words + 1, places, firsts + terms.lengths[longer])
    ids = np.insert(tokens[words], places, terms.ids[longer])
    sentences = np.cumsum((tokens == UNIT_END) | (tokens == SENTENCE_END), dtype=np.int32)
    return Mentions(tokens, starts, ends, sentences[starts], ids)
