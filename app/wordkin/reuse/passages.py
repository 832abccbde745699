"""A stretch as callers see it: offsets into the texts as sent, and the evidence."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import regex

from wordkin.reuse.answers import ReusedPassage, SourceList, Substitution
from wordkin.reuse.citations import Citation
from wordkin.reuse.collection import Collection
from wordkin.reuse.mending import Span
from wordkin.reuse.stretches import Stretch, sentence_reach
from wordkin.reuse.tuning import GOOD_MATCH

_OPENING = regex.compile(r"""(?r)(?<![^\s\p{Cf}])([\p{Ps}\p{Pi}"'¿¡]\p{Cf}{0,9}){1,4}""")
_CLOSING = regex.compile(r"""(\p{Cf}{0,9}[\p{STerm}\p{Pe}\p{Pf}"']){0,6}""")


class SourceName(NamedTuple):
    """A text as the caller knows it."""

    source_in: SourceList
    place: int
    id: str | int | None


def describe_stretch(
    collection: Collection,
    text: int,
    stretch: Stretch,
    name: SourceName,
    same_id: bool,
    citation: Citation | None,
) -> ReusedPassage:
    own, theirs = collection.texts[text], collection.texts[stretch.source]
    start, end = _characters(collection, stretch.start, stretch.stop)
    source_start, source_end = _characters(collection, *_origin(collection, stretch))
    # Quotation marks and a full stop belong to a passage where both sides have them.
    start, source_start = min(
        zip(_opening(own, start), _opening(theirs, source_start), strict=False)
    )
    end, source_end = max(zip(_closing(own, end), _closing(theirs, source_end), strict=False))
    matches = stretch.matches.tolist()
    return ReusedPassage(
        kind="verbatim" if stretch.verbatim else "reworded",
        citation=citation,
        score=round(sum(matches) / len(matches), 4),
        start=start,
        end=end,
        text=own[start:end],
        source=name.place,
        source_id=name.id,
        source_in=name.source_in,
        same_id=same_id,
        source_start=source_start,
        source_end=source_end,
        source_text=theirs[source_start:source_end],
        words=stretch.stop - stretch.start,
        identical_words=matches.count(1),
        substitutions=[] if stretch.verbatim else _substitutions(collection, own, stretch),
    )


def _origin(collection: Collection, stretch: Stretch) -> Span:
    """Its positions in the source. Whole sentences are set beside whole sentences."""
    if stretch.verbatim:
        return stretch.targets.item(0), stretch.targets.item(-1) + 1
    targets = [target for target in stretch.targets.tolist() if target >= 0]
    start, stop, opens = min(targets), max(targets) + 1, collection.opens
    back, onward = sentence_reach(opens, start, stop)
    return start - back * bool(opens[stretch.start]), stop + onward * bool(opens[stretch.stop])


def _characters(collection: Collection, start: int, stop: int) -> Span:
    return collection.starts.item(start), collection.ends.item(stop - 1)


def _opening(text: str, start: int) -> list[int]:
    """Where a passage could start: at its first word, and at each mark before that."""
    marks = _OPENING.match(text, 0, start)
    return [start, *(marks.starts(1) if marks else ())]


def _closing(text: str, end: int) -> list[int]:
    return [end, *_CLOSING.match(text, end).ends(1)]


def _acceptable_swaps(collection: Collection, stretch: Stretch) -> Iterator[int]:
    """Which of its words replace the source's in a way that a reader would accept.

    Those are forms of one word, and close synonyms. A small model takes the words of one phrase
    for synonyms, so a word that both passages have replaces nothing.
    """
    lemmas = collection.lemmas
    for word in np.flatnonzero((stretch.matches >= GOOD_MATCH) & (stretch.matches < 1)).tolist():
        at, target = stretch.start + word, stretch.targets.item(word)
        pair = collection.words[[at, target]]
        if lemmas[at] == lemmas[target] or (
            (collection.has_sound_vector[pair] & ~collection.is_function_word[pair]).all()
            and lemmas[at] not in lemmas[slice(*_origin(collection, stretch))]
            and lemmas[target] not in lemmas[stretch.start : stretch.stop]
        ):
            yield word


def _substitutions(collection: Collection, own: str, stretch: Stretch) -> list[Substitution]:
    theirs, shown = collection.texts[stretch.source], []
    for word in _acceptable_swaps(collection, stretch):
        at, target = stretch.start + word, stretch.targets.item(word)
        start, end = _characters(collection, at, at + 1)
        source_start, source_end = _characters(collection, target, target + 1)
        shown.append(
            Substitution(
                word=own[start:end],
                start=start,
                end=end,
                source_word=theirs[source_start:source_end],
                source_start=source_start,
                source_end=source_end,
                score=round(stretch.matches.item(word), 2),
            )
        )
    return shown
