"""The texts of one check, read once, and the search for what they take from each other."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from wordkin.arrays import Array
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.reuse import verdict
from wordkin.reuse.alignment import CLOSE, Links, joined
from wordkin.reuse.answers import AuthoredText, SourceList
from wordkin.reuse.archive import Excerpts
from wordkin.reuse.citations import mark_citations
from wordkin.reuse.copying import Copying
from wordkin.reuse.groups import group_sum, ranks
from wordkin.reuse.meanings import Meanings, Memo
from wordkin.reuse.paraphrase import Paraphrases
from wordkin.reuse.texts import IGNORED, read_texts


class Name(NamedTuple):
    """A text as the caller knows it."""

    source_in: SourceList
    place: int
    id: str | int | None


class Comparison:
    """Each text has a number: first the checked, then the sources, the archive's and the ignored.

    Paraphrases are looked for if there is a `memo`, in which encoded sentences are kept.
    """

    def __init__(
        self,
        model: LoadedModel,
        checked: Sequence[AuthoredText],
        sources: Sequence[AuthoredText],
        archived: Sequence[Excerpts],
        ignore: Sequence[AuthoredText],
        memo: Memo | None,
    ) -> None:
        kept = [one.document for one in archived]
        given, first_kept = [*checked, *sources, *kept, *ignore], len(checked) + len(sources)
        self.checked = range(len(checked))
        self.sources = range(len(checked), first_kept + len(kept))
        self.names = [
            *(Name("texts", place, text.id) for place, text in enumerate(checked)),
            *(Name("sources", place, text.id) for place, text in enumerate(sources)),
            *(Name("archive", one.number, one.document.id) for one in archived),
        ]
        self.authors = _number_authors(given, self.checked, range(first_kept, self.sources.stop))

        excerpts = dict(enumerate(archived, first_kept))
        spans = {number: one.spans for number, one in excerpts.items()}
        texts = read_texts(model, [text.text for text in given], spans)
        to_ignore, marks = range(self.sources.stop, len(given)), mark_citations(texts, self.checked)
        end = texts.bounds[len(checked)]
        marks[:end][texts.quoted_from(to_ignore)[:end]] = IGNORED
        self.texts = texts = texts.marked(marks)
        units = texts.units(self.checked)
        self.units = units[~texts.is_ignored[texts.unit_bounds[units]]]

        self.copying, self.paraphrases = Copying(model, texts), None
        if memo is not None and model.encoder:
            wanted = [texts.units(range(first_kept))]
            wanted += [texts.units_in(n, one.like_in_meaning) for n, one in excerpts.items()]
            units = np.concatenate([*wanted, texts.units(to_ignore)])
            self.paraphrases = Paraphrases(texts, Meanings(texts, units, model.encoder, memo))
        apart = np.arange(len(given))
        aligned = self.copying.links(self.units, to_ignore, apart)
        none = aligned.where(slice(0))
        self._restated = joined(aligned, self._paraphrased(to_ignore, apart, none, none))

    def against_sources(self) -> Links:
        copies = self._copied(self._aligned(self.sources, self.authors, self._restated), 0)
        return joined(copies, self._paraphrased(self.sources, self.authors, self._restated, copies))

    def against_all(self) -> Links:
        """What two texts both took from a source is put down to that source."""
        sourced = self.against_sources()
        # A match with the text's own id may be the text itself, which must hide no classmate.
        texts = self.texts.text_of_unit[sourced.units].tolist()
        is_other = [not self.same_id(*pair) for pair in zip(texts, sourced.sources, strict=True)]
        known = joined(self._restated, sourced.where(np.array(is_other, bool)))
        links = self._aligned(self.checked, self.authors, known)
        # A writer's own drafts would take all of a sentence's seeds. So texts that turn out to be
        # much alike are searched again, as if they had one author.
        presumed = self._presumed_authors(links)
        has_drafts = np.bincount(presumed)[presumed] > np.bincount(self.authors)[self.authors]
        if has_drafts.any():
            links = joined(links, self._aligned(self.checked, presumed, known, has_drafts))
        # The larger the class, the closer its two closest writers come by chance.
        copies = self._copied(links, math.log(max(len(self.checked) - 1, 1)))
        return joined(sourced, copies, self._paraphrased(self.checked, presumed, known, copies))

    def same_id(self, text: int, source: int) -> bool:
        own, theirs = self.names[text], self.names[source]
        return theirs.source_in == "archive" and own.id is not None and str(own.id) == theirs.id

    def _aligned(
        self, sources: range, authors: Array, known: Links, only: Array | None = None
    ) -> Links:
        """Links that are clearly a better account than the `known`; of `only` some texts."""
        needed, texts = self._explained(known) / CLOSE, self.texts
        units = self.units[(needed < texts.unit_lengths)[self.units]]
        units = units if only is None else units[only[texts.text_of_unit[units]]]
        links = self.copying.links(units, sources, authors)
        return links.where(links.taken > needed[links.units])

    def _copied(self, links: Links, doubt: float) -> Links:
        """All the links of each unit and source whose closest link is proven."""
        evidence = self.copying.evidence(links)
        is_close_copy = self.copying.close_copies(evidence, doubt)
        proven = verdict.copied(self.texts, evidence, is_close_copy, doubt)
        places = [some.sources << 32 | some.units for some in (links, proven)]
        return links.where(np.isin(*places))

    def _paraphrased(self, sources: range, authors: Array, known: Links, copies: Links) -> Links:
        """Proven paraphrases, among the sentences that are not cited or mostly `known`."""
        if not self.paraphrases:
            return known.where(slice(0))
        texts = self.texts
        is_open = self._explained(known) < (1 - CLOSE) * texts.unit_lengths
        is_open &= texts.marks[texts.unit_bounds[:-1]] == 0
        offered = np.intersect1d(texts.units(sources), self.paraphrases.meanings.units)
        asking, offered = self.units[is_open[self.units]], offered[is_open[offered]]
        evidence = self.paraphrases.evidence(asking, offered, authors)
        return verdict.paraphrased(texts, evidence, copies)

    def _explained(self, known: Links) -> Array:
        """By unit: how many of its words are accounted for. A paraphrase accounts for half."""
        words, halves = np.zeros(len(self.texts.unit_lengths)), self.texts.unit_lengths / 2
        np.maximum.at(words, known.units, np.where(known.cosines, halves[known.units], known.taken))
        return words

    def _presumed_authors(self, links: Links) -> Array:
        """By text: one number for all the authors whose texts share half their words."""
        texts, authors = self.texts.text_of_unit[links.units], self.authors
        once = ranks(links.sources << 32 | links.units) == 0
        shared = group_sum(texts << 32 | links.sources, links.taken * once)
        alike = 2 * shared >= np.diff(self.texts.bounds)[texts]
        edges = (np.ones(alike.sum()), (authors[texts[alike]], authors[links.sources[alike]]))
        graph = sparse.coo_array(edges, shape=(len(authors), len(authors)))
        return np.asarray(connected_components(graph, directed=False)[1][authors], np.int64)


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
