"""Turning parsed sentences into a shard. The parser's tokens stand, and a sentence is a unit."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from wordkin.arrays import Array
from wordkin.pipeline.corpus.capitals import case_shares
from wordkin.pipeline.corpus.shards import PUNCTUATION, RARE, UNIT_END, Shard, save_shard
from wordkin.readers.conllu import ParsedWord
from wordkin.recipe import Recipe
from wordkin.store.parts import pack_names

_Multiwords = dict[range, str]  # the places of a token's words, and the token as it is written


def parsed_shard(
    folder: Path,
    recipe: Recipe,
    sentences: Iterable[tuple[int, list[ParsedWord]]],
    unit_documents: Array,
) -> Shard:
    """`sentences` come with the number of the unit that each is from."""
    ids, relations = dict[str, int](), dict[str, int]()

    def number(text: str) -> int:
        entry = recipe.tokenizer.entry(text)
        return ids.setdefault(entry, len(ids)) if entry else PUNCTUATION

    reach = max(recipe.pmi_window, *(view.window for view in recipe.views))
    written, tokens, arcs, units = list[str](), list[int](), [], []
    for unit, words in sentences:
        multiwords = _multiwords(words)
        for text in _in_order(words, multiwords, reach):
            written.append(text or "")
            tokens.append(RARE if text is None else number(text))
        written.append("")
        tokens.append(UNIT_END)
        units.append(unit)
        for head, dependent, relation in _arcs(words, multiwords):
            if min(pair := (number(head), number(dependent))) >= 0:
                arcs.append((*pair, relations.setdefault(relation, len(relations))))
    stream = np.array(tokens, np.int32)
    return save_shard(
        folder,
        pack_names(ids),
        case_shares(written, stream, np.ones(len(stream))),
        stream,
        unit_documents[units],
        np.array(arcs, np.int32).reshape(-1, 3),
        list(relations),
    )


def _multiwords(words: list[ParsedWord]) -> _Multiwords:
    found = {}
    for start, word in enumerate(words):
        if word.multiword:
            stop = start + 1
            while stop < len(words) and words[stop].multiword == "":
                stop += 1
            found[range(start, stop)] = word.multiword
    return found


def _in_order(words: list[ParsedWord], multiwords: _Multiwords, reach: int) -> Iterator[str | None]:
    """The sentence as it is written, with "zum" in its place. None is an empty place.

    "zu dem" follows beyond any window's reach, so that those words keep their counts, their
    sentence and their document.
    """
    inside = {place for places in multiwords for place in places}
    for place, word in enumerate(words):
        if place not in inside:
            yield word.text
        elif word.multiword:
            yield word.multiword
    for places in multiwords:
        yield from [None] * reach
        yield from (words[place].text for place in places)


def _arcs(words: list[ParsedWord], multiwords: _Multiwords) -> Iterator[tuple[str, str, str]]:
    """Head, dependent and relation. A multiword token shares the arcs that leave or enter it."""
    token_at = {place: places for places in multiwords for place in places}
    for place, word in enumerate(words):
        if not word.head:
            continue
        head, own, heads = words[word.head - 1], token_at.get(place), token_at.get(word.head - 1)
        yield head.text, word.text, word.relation
        if own and own != heads and word.text:
            yield head.text, multiwords[own], word.relation
        if heads and own != heads and head.text:
            yield multiwords[heads], word.text, word.relation
