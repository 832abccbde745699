"""The texts of one check, read once, and the steps from them to passages."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from wordkin.arrays import Array
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.reuse.alignment import Alignments, joined
from wordkin.reuse.answers import AuthoredText, ReusedPassage, Tampering
from wordkin.reuse.archive import Excerpts
from wordkin.reuse.citations import CITATIONS, mark_citations
from wordkin.reuse.collection import read_collection
from wordkin.reuse.groups import firsts
from wordkin.reuse.ignoring import set_aside
from wordkin.reuse.passages import SourceName, describe_stretch
from wordkin.reuse.search import Searcher
from wordkin.reuse.stretches import Stretch, find_stretches
from wordkin.reuse.tampering import signs_of_tampering
from wordkin.reuse.verdict import Judge


class Comparison:
    """Each text has a number: first the texts, then the sources, the archive's and the ignored."""

    def __init__(
        self,
        model: LoadedModel,
        texts: Sequence[AuthoredText],
        sources: Sequence[AuthoredText],
        archived: Sequence[Excerpts],
        ignore: Sequence[AuthoredText],
    ) -> None:
        kept = [one.document for one in archived]
        given, first_kept = [*texts, *sources, *kept, *ignore], len(texts) + len(sources)
        self.texts, self.sources = range(len(texts)), range(len(texts), first_kept + len(kept))
        self.names = [
            *(SourceName("texts", place, text.id) for place, text in enumerate(texts)),
            *(SourceName("sources", place, text.id) for place, text in enumerate(sources)),
            *(SourceName("archive", one.number, one.document.id) for one in archived),
        ]
        self._authors = _number_authors(given, self.texts, range(first_kept, self.sources.stop))

        excerpts = {number: one.spans for number, one in enumerate(archived, first_kept)}
        collection = read_collection(model, [text.text for text in given], excerpts)
        to_ignore = range(self.sources.stop, len(given))
        self.collection, self._ignored = set_aside(collection, self.texts, to_ignore)
        self.citations = mark_citations(self.collection, self.texts)
        self.words = self.count_by_text(~self._ignored)

        self._searcher = Searcher(model, self.collection)
        self._judge = Judge(self.collection, self._ignored, self.citations > 0)
        units = self.collection.units(self.texts)
        self._units = units[~self._ignored[self.collection.unit_bounds[units]]]
        self._restated = self._searcher.search(self._units, to_ignore, np.arange(len(given)))

    def against_sources(self) -> Alignments:
        found = self._searcher.search(self._units, self.sources, self._authors, self._restated)
        return found.where(self._judge.convincing(found))

    def against_all(self) -> Alignments:
        """What two texts both took from a source is put down to that source."""
        sourced = self.against_sources()
        # A match with the text's own id may be the text itself, which must hide no classmate.
        texts = self.collection.text_of_unit[sourced.units].tolist()
        is_other = [not self.same_id(*pair) for pair in zip(texts, sourced.sources, strict=True)]
        known = joined(self._restated, sourced.where(np.array(is_other, bool)))
        shared = self._searcher.search_past_drafts(self._units, self.texts, self._authors, known)
        # The larger the class, the closer its two closest writers come by chance.
        doubt = math.log(max(len(self.texts) - 1, 1))
        return joined(sourced, shared.where(self._judge.convincing(shared, doubt)))

    def stretches(self, found: Alignments) -> list[Stretch]:
        """Of one text's rows. A stretch is wholly in a quotation or a reference list, or not."""
        stretches = []
        for stretch in find_stretches(self.collection, self._ignored, found):
            marks = self.citations[stretch.start : stretch.stop]
            if not marks.any():
                stretches.append(stretch)
                continue
            edges = [*(stretch.start + np.flatnonzero(firsts(marks))).tolist(), stretch.stop]
            parts = [stretch.part(start, stop) for start, stop in pairwise(edges)]
            stretches += [part for part in parts if part.verbatim or self._has_content(part)]
        return stretches

    def _has_content(self, stretch: Stretch) -> bool:
        """The words that lead into a quotation may match the source in an "as" or an "it"."""
        words = self.collection.words[stretch.start : stretch.stop]
        return bool(stretch.matches[~self.collection.is_function_word[words]].any())

    def score(self, text: int, stretches: list[Stretch]) -> float:
        return self.fraction(text, sum(stretch.stop - stretch.start for stretch in stretches))

    def verbatim(self, text: int, stretches: list[Stretch]) -> float:
        return self.score(text, [stretch for stretch in stretches if stretch.verbatim])

    def unquoted(self, text: int, stretches: list[Stretch]) -> float:
        return self.score(text, [one for one in stretches if not self.citations[one.start]])

    def share(self, number: int, score: float, unquoted: float) -> dict[str, Any]:
        source_in, index, id = self.names[number]
        return dict(index=index, id=id, source_in=source_in, score=score, unquoted=unquoted)  # noqa: C408

    def same_id(self, text: int, source: int) -> bool:
        own, theirs = self.names[text], self.names[source]
        return theirs.source_in == "archive" and own.id is not None and str(own.id) == theirs.id

    def tampering(self) -> list[Tampering]:
        texts, names = self.collection.texts, self.names
        return [sign for n in self.texts for sign in signs_of_tampering(texts[n], n, names[n].id)]

    def fraction(self, text: int, words: int) -> float:
        return round(words / max(self.words[text], 1), 6)

    def count_by_text(self, flags: Array) -> list[int]:
        bounds = self.collection.text_bounds[: len(self.texts) + 1]
        return list(np.diff(np.searchsorted(np.flatnonzero(flags), bounds)).tolist())

    def passages(self, text: int, stretches: list[Stretch]) -> list[ReusedPassage]:
        return [
            describe_stretch(
                self.collection,
                text,
                stretch,
                self.names[stretch.source],
                self.same_id(text, stretch.source),
                CITATIONS[self.citations[stretch.start]],
            )
            for stretch in stretches
        ]


def _number_authors(given: list[AuthoredText], texts: range, kept: range) -> Array:
    """By text, the number of its author's first text. A text's kept copy is its own."""
    first: dict[str, int] = {}
    authors = [
        number if text.author is None else first.setdefault(str(text.author), number)
        for number, text in enumerate(given)
    ]
    by_id = {given[text].kept_id: authors[text] for text in texts}
    for number in kept:
        authors[number] = by_id.get(str(given[number].id), authors[number])
    return np.array(authors, np.int64)
