"""A stretch as callers see it: offsets into the texts as sent, and the evidence."""

from typing import Literal

import numpy as np
import regex
from pydantic import BaseModel, Field

from wordkin.arrays import Array
from wordkin.query.reuse.collection import Collection
from wordkin.query.reuse.stretches import Stretch

_OPENING = regex.compile(r"""(?r)(?<![^\s\p{Cf}])([\p{Ps}\p{Pi}"'¿¡]\p{Cf}{0,9}){1,4}""")
_CLOSING = regex.compile(r"""(\p{Cf}{0,9}[\p{STerm}\p{Pe}\p{Pf}"']){0,6}""")
_LONGEST_REPLACEMENT = 2  # words


class Substitution(BaseModel):
    """A word that stands where the source has another: a synonym, a variant or any word."""

    word: str
    start: int
    end: int
    source_word: str
    source_start: int
    source_end: int
    score: float = Field(description="How alike the words are: 0 if only their place links them.")


class ReusedPassage(BaseModel):
    """Offsets count code points in the texts as sent, and an end is exclusive."""

    kind: Literal["verbatim", "reworded"] = Field(
        description="verbatim: the same words in the same order, whatever the case, punctuation, "
        "spacing, invisible characters and look-alike letters."
    )
    score: float = Field(description="How closely it follows the source; 1 if verbatim.")
    start: int
    end: int
    text: str
    source: int = Field(description="The source's index in its list.")
    source_id: str | int | None
    source_start: int
    source_end: int
    source_text: str
    words: int
    identical_words: int = Field(description="How many of the words are the source's own.")
    substitutions: list[Substitution]


def describe_stretch(
    collection: Collection, text: int, stretch: Stretch, source: int, source_id: str | int | None
) -> ReusedPassage:
    """`text` is a number on the collection; `source` and `source_id` are the caller's names."""
    own, theirs = collection.texts[text], collection.texts[stretch.source]
    start, end = int(collection.starts[stretch.start]), int(collection.ends[stretch.stop - 1])
    source_start = int(collection.starts[stretch.source_start])
    source_end = int(collection.ends[stretch.source_stop - 1])
    # Quotation marks and a full stop belong to a passage where both sides have them.
    start, source_start = min(
        zip(_opening(own, start), _opening(theirs, source_start), strict=False)
    )
    end, source_end = max(zip(_closing(own, end), _closing(theirs, source_end), strict=False))

    words = identical = stretch.stop - stretch.start
    score, substitutions = 1.0, []
    if not stretch.verbatim:
        positions, targets, matches = _links(collection, stretch)
        swapped = matches < 1
        identical, score = int((~swapped).sum()), float(matches.sum()) / words
        a, b = positions[swapped], targets[swapped]
        columns = (
            collection.starts[a],
            collection.ends[a],
            collection.starts[b],
            collection.ends[b],
            matches[swapped],
        )
        rows = zip(*(column.tolist() for column in columns), strict=True)
        substitutions = [_substitution(own, theirs, *row) for row in rows]
    return ReusedPassage(
        kind="verbatim" if stretch.verbatim else "reworded",
        score=round(score, 4),
        start=start,
        end=end,
        text=own[start:end],
        source=source,
        source_id=source_id,
        source_start=source_start,
        source_end=source_end,
        source_text=theirs[source_start:source_end],
        words=words,
        identical_words=identical,
        substitutions=substitutions,
    )


def _opening(text: str, start: int) -> list[int]:
    """Where a passage could start: at its first word, and at each mark before that."""
    marks = _OPENING.match(text, 0, start)
    return [start, *(marks.starts(1) if marks else ())]


def _closing(text: str, end: int) -> list[int]:
    return [end, *_CLOSING.match(text, end).ends(1)]


def _links(collection: Collection, stretch: Stretch) -> tuple[Array, Array, Array]:
    """The aligned words, and those that replace a word one for one between two that are."""
    positions, targets, matches = map(np.concatenate, zip(*stretch.links, strict=True))
    steps = np.diff(positions)
    steps[(steps != np.diff(targets)) | (steps > _LONGEST_REPLACEMENT + 1)] = 0
    parts = [(positions, targets, matches.astype(float))]
    for step in range(1, _LONGEST_REPLACEMENT + 1):
        a, b = positions[:-1][steps > step] + step, targets[:-1][steps > step] + step
        parts.append((a, b, (collection.forms[a] == collection.forms[b]).astype(float)))
    positions, targets, matches = map(np.concatenate, zip(*parts, strict=True))
    order = np.argsort(positions)
    return positions[order], targets[order], matches[order]


def _substitution(
    own: str, theirs: str, start: int, end: int, source_start: int, source_end: int, match: float
) -> Substitution:
    return Substitution(
        word=own[start:end],
        start=start,
        end=end,
        source_word=theirs[source_start:source_end],
        source_start=source_start,
        source_end=source_end,
        score=round(match, 2),
    )
