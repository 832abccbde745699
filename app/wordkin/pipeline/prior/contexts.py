"""An encoder's vector for a word as the corpus uses it: its mean token state over some uses.

The bare word has its everyday sense, or if it is rare, that of its pieces (Bommasani et al., 2020).
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, spans, unit
from wordkin.encoder.encoders import Encoder
from wordkin.pipeline.corpus.mentions import mentions
from wordkin.pipeline.corpus.shards import PUNCTUATION, SENTENCE_END, UNIT_END
from wordkin.pipeline.corpus.vocabulary import EncodedShard
from wordkin.pipeline.runtime.runner import Runner
from wordkin.store.parts import unpack_names

# These bound the time, whatever the corpus's size. A common word gets many more uses, as it turns
# up in the others' snippets.
_ENCODED_WORDS = 6000  # the commonest
_USES = 4
_SNIPPET = 14  # tokens, at most
_SNIPPETS_PER_TASK = 200


class Snippet(NamedTuple):
    text: str
    uses: list[tuple[int, int, int]]  # a word's id, and its start and end in the text


def vectors_in_context(
    runner: Runner, encoder: Encoder, shards: Sequence[EncodedShard], wanted: Array
) -> Array:
    """Unit rows as far as the last of the commonest `wanted` words; zeros for the others."""
    encoded, needs = np.flatnonzero(wanted)[:_ENCODED_WORDS], np.zeros(len(wanted), int)
    needs[encoded] = _USES
    snippets = [snippet for shard in shards for snippet in _snippets(shard, encoded, needs)]
    snippets.sort(key=lambda snippet: len(snippet.text))  # texts of one length share a batch
    batches = [snippets[span] for span in spans(len(snippets), _SNIPPETS_PER_TASK)]
    sums = None
    for ids, states in runner.stream(partial(_encode, encoder), batches, local=True):
        if sums is None:
            sums = np.zeros((encoded[-1] + 1, states.shape[1]), np.float32)
        np.add.at(sums, ids, states)
    return np.zeros((0, 1), np.float32) if sums is None else unit(sums)


def _snippets(shard: EncodedShard, encoded: Array, needs: Array) -> Iterator[Snippet]:
    """A few that meet the words' `needs` of uses, which are lowered in place.

    Rare words choose first, as their snippets serve the common ones too. The text is rebuilt from
    the shard, so an update needs no old file.
    """
    if needs.max(initial=0) <= 0:
        return
    text = mentions(shard, np.isin(np.arange(len(needs)), encoded))
    bounds = _snippet_bounds(text.tokens)
    homes = np.searchsorted(bounds, text.starts, "right") - 1
    whole = text.ends <= bounds[homes + 1]
    starts, ends, ids, homes = (
        column[whole] for column in (text.starts, text.ends, text.ids, homes)
    )
    firsts = np.searchsorted(homes, np.arange(len(bounds)))
    # Of a word's snippets, those that serve most other rare words come first.
    service = np.bincount(homes, 1 / np.bincount(ids)[ids] * (needs[ids] > 0))
    order = np.lexsort((-service[homes], -ids))
    runs = np.split(order, np.flatnonzero(np.diff(ids[order])) + 1) if len(ids) else []
    names, tokens, taken = unpack_names(shard.shard.names()), shard.shard["tokens"], set[int]()
    for run in runs:
        for home in homes[run]:
            if needs[ids[run[0]]] <= 0:
                break
            if home not in taken:
                taken.add(home)
                own, start = slice(firsts[home], firsts[home + 1]), bounds[home]
                needs[ids[own]] -= 1
                uses = zip(ids[own].tolist(), starts[own] - start, ends[own] - start, strict=True)
                yield _written(names, tokens[start : bounds[home + 1]], uses)


def _snippet_bounds(tokens: Array) -> Array:
    """Each unit is cut into even parts. Returns where each starts, and where the last ends."""
    ends = np.flatnonzero((tokens == UNIT_END) | (tokens == SENTENCE_END)) + 1
    sizes = np.diff(ends, prepend=0)
    parts = -(-sizes // _SNIPPET)
    numbers = np.arange(parts.sum()) - np.repeat(parts.cumsum() - parts, parts)
    offsets = numbers * np.repeat(sizes, parts) // np.repeat(parts, parts)
    return np.append(np.repeat(ends - sizes, parts) + offsets, len(tokens))


def _written(names: list[str], tokens: Array, uses: Iterable[tuple[int, int, int]]) -> Snippet:
    """A shard does not say which punctuation it had, so a comma stands for any."""
    text, places = "", []
    for token in tokens.tolist():
        places.append(len(text))
        if token >= 0:
            text += f"{names[token]} "
        elif token == PUNCTUATION and text and not text.endswith(", "):
            text += ", "
    places.append(len(text))
    return Snippet(text, [(word, places[start], places[end]) for word, start, end in uses])


def _encode(encoder: Encoder, snippets: Sequence[Snippet]) -> tuple[Array, Array]:
    """Each use's word, and the mean state of its tokens."""
    ids, means = [], []
    encoded = encoder.token_states([snippet.text for snippet in snippets])
    for snippet, (offsets, states, _) in zip(snippets, encoded, strict=True):
        words, starts, ends = np.array(snippet.uses).T
        within = (starts[:, None] < offsets[:, 1]) & (offsets[:, 1] <= ends[:, None])
        ids.append(words)
        means.append(unit(within.astype(np.float32) @ states))
    return np.concatenate(ids), np.concatenate(means)
