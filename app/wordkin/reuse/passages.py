"""A stretch as callers see it: offsets into the texts as sent, and the evidence."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
import regex

from wordkin.reuse.answers import ReusedPassage, SentencePair, Substitution
from wordkin.reuse.citations import CITATIONS
from wordkin.reuse.comparison import Comparison
from wordkin.reuse.stretches import Origins, Stretch
from wordkin.reuse.texts import Texts

_OPENING = regex.compile(r"""(?r)(?<![^\s\p{Cf}])([\p{Ps}\p{Pi}"'¿¡]\p{Cf}{0,9}){1,4}""")
_CLOSING = regex.compile(r"""(\p{Cf}{0,9}[\p{STerm}\p{Pe}\p{Pf}"']){0,6}""")
_CONTEXT = 60  # characters of the source, on either side of a passage


def describe(check: Comparison, text: int, origins: Origins, stretch: Stretch) -> ReusedPassage:
    texts, name = check.texts, check.names[stretch.source]
    own, theirs = texts.strings[text], texts.strings[stretch.source]

    def offsets(start: int, stop: int, source_start: int, source_stop: int) -> dict[str, int]:
        """Quotation marks and a full stop belong to a passage where both sides have them."""
        at = _offsets(texts, start, stop, source_start, source_stop)
        openings = _opening(own, at["start"]), _opening(theirs, at["source_start"])
        closings = _closing(own, at["end"]), _closing(theirs, at["source_end"])
        at["start"], at["source_start"] = min(zip(*openings, strict=False))
        at["end"], at["source_end"] = max(zip(*closings, strict=False))
        return at

    start, stop, _, source_start, source_stop, kind, sentences = stretch
    at, pairs = offsets(start, stop, source_start, source_stop), []
    for origin, group in groupby(sentences, lambda sentence: sentence[2:]):
        rows = list(group)
        between = offsets(rows[0][0], rows[-1][1], *origin[:2])
        pairs.append(SentencePair(**between, score=round(min(origin[2], 1), 4)))
    matches = origins.matches[start - origins.first : stop - origins.first]
    if pairs:
        matches = np.isin(texts.words[start:stop], texts.words[source_start:source_stop])
    before = theirs[max(at["source_start"] - _CONTEXT, 0) : at["source_start"]]
    after = theirs[at["source_end"] : at["source_end"] + _CONTEXT]
    return ReusedPassage(
        **at,
        kind=kind,
        citation=CITATIONS[texts.marks[start]],
        score=round(float(np.mean([pair.score for pair in pairs] or matches)), 4),
        text=own[at["start"] : at["end"]],
        source=name.place,
        source_id=name.id,
        source_in=name.source_in,
        same_id=check.same_id(text, stretch.source),
        source_text=theirs[at["source_start"] : at["source_end"]],
        source_before=f"…{before.split(' ', 1)[-1]}" if len(before) == _CONTEXT else before,
        source_after=f"{after.rsplit(' ', 1)[0]}…" if len(after) == _CONTEXT else after,
        words=stop - start,
        identical_words=int((matches == 1).sum()),
        substitutions=list(_substitutions(texts, own, origins, stretch)),
        sentences=pairs,
    )


def _offsets(texts: Texts, start: int, stop: int, theirs: int, their_stop: int) -> dict[str, int]:
    own = {"start": texts.starts.item(start), "end": texts.ends.item(stop - 1)}
    return own | {
        "source_start": texts.starts.item(theirs),
        "source_end": texts.ends.item(their_stop - 1),
    }


def _opening(text: str, start: int) -> list[int]:
    """Where a passage could start: at its first word, and at each mark before that."""
    marks = _OPENING.match(text, 0, start)
    return [start, *(marks.starts(1) if marks else ())]


def _closing(text: str, end: int) -> list[int]:
    return [end, *_CLOSING.match(text, end).ends(1)]


def _substitutions(
    texts: Texts, own: str, origins: Origins, stretch: Stretch
) -> Iterator[Substitution]:
    """Of a rewording: forms of one word, and close synonyms.

    A small model takes the words of one phrase for synonyms, so a word that both passages have
    replaces nothing.
    """
    lemmas, words = texts.lemmas, np.arange(stretch.start, stretch.stop) - origins.first
    swapped = words[(origins.matches[words] % 1 > 0) & (stretch.kind == "reworded")]
    for word, target in zip(swapped.tolist(), origins.targets[swapped].tolist(), strict=True):
        position = origins.first + word
        pair = [position, target]
        if lemmas[position] == lemmas[target] or (
            (texts.has_sound_vector[texts.words[pair]] & texts.is_content[pair]).all()
            and lemmas[position] not in lemmas[stretch.source_start : stretch.source_stop]
            and lemmas[target] not in lemmas[stretch.start : stretch.stop]
        ):
            at = _offsets(texts, position, position + 1, target, target + 1)
            yield Substitution(
                **at,
                word=own[at["start"] : at["end"]],
                source_word=texts.strings[stretch.source][at["source_start"] : at["source_end"]],
                score=round(origins.matches.item(word), 2),
            )
