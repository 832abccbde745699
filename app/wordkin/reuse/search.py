"""Finding and aligning the sentences of some texts that resemble those of others."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from wordkin.arrays import Array
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.reuse import tuning
from wordkin.reuse.alignment import Aligner, Alignments, joined
from wordkin.reuse.candidates import find_candidates, index_units
from wordkin.reuse.collection import Collection
from wordkin.reuse.groups import group_sum, ranks


class Searcher:
    def __init__(self, model: LoadedModel, collection: Collection) -> None:
        self._collection, self._index = collection, index_units(collection)
        self._aligner = Aligner(model, collection)

    def search(
        self, units: Array, sources: range, authors: Array, known: Alignments | None = None
    ) -> Alignments:
        """How `units` align with `sources`, but for what the `known` alignments explain."""
        collection, explained = self._collection, self._explained(known)
        units = units[explained[units] < collection.unit_lengths[units]]
        found = self._align(*find_candidates(collection, self._index, units, sources, authors))
        more, source_units = self._beside(found.where(found.evidence >= tuning.FAIR_EVIDENCE))
        wanted = np.isin(more, units)
        found = joined(found, self._align(more[wanted], source_units[wanted]))
        return found.where(found.taken > explained[found.units])

    def search_past_drafts(
        self, units: Array, texts: range, authors: Array, known: Alignments
    ) -> Alignments:
        """As `search`, among the texts themselves.

        A writer's own drafts would take all of a sentence's places. So texts that turn out to be
        much alike are searched again, as if they had one author.
        """
        found = self.search(units, texts, authors, known)
        presumed = self._presumed_authors(found, authors)
        has_drafts = np.bincount(presumed)[presumed] > np.bincount(authors)[authors]
        again = units[has_drafts[self._collection.text_of_unit[units]]]
        return joined(found, self.search(again, texts, presumed, known)) if len(again) else found

    def _align(self, units: Array, source_units: Array) -> Alignments:
        return self._aligner.align(units, source_units, tuning.WEAK_EVIDENCE)

    def _explained(self, known: Alignments | None) -> Array:
        """By unit: how many words a new alignment must take, to be clearly the better account."""
        words = np.zeros(len(self._collection.text_of_unit))
        if known:
            np.maximum.at(words, known.units, known.taken / tuning.CLOSE_COPY_SHARE)
        return words

    def _beside(self, fair: Alignments) -> tuple[Array, Array]:
        """A sentence rewritten past finding may come from just before or after the last one."""
        collection = self._collection
        source_units = collection.unit_of_position[fair.targets.max(axis=1)].astype(np.int64)
        text_of = np.append(collection.text_of_unit, -1)  # so that neither end has a neighbour
        pairs = []
        for step in (-1, 1):
            units, onward = fair.units + step, source_units + step
            onward = np.where(text_of[onward] == fair.sources, onward, source_units)
            unsettled = ~np.isin(fair.sources << 32 | units, fair.sources << 32 | fair.units)
            in_same_text = text_of[units] == text_of[fair.units]
            pairs.append(np.stack([units, onward])[:, unsettled & in_same_text])
        units, onward = np.unique(np.concatenate(pairs, axis=1), axis=1)
        return units, onward

    def _presumed_authors(self, found: Alignments, authors: Array) -> Array:
        """By text: one number for all the authors whose texts are much alike."""
        texts = self._collection.text_of_unit[found.units]
        once = ranks(found.sources << 32 | found.units) == 0
        shared = group_sum(texts << 32 | found.sources, found.taken * once)
        alike = shared >= tuning.DRAFT_SHARE * np.diff(self._collection.text_bounds)[texts]
        links = (np.ones(alike.sum()), (authors[texts[alike]], authors[found.sources[alike]]))
        graph = sparse.coo_array(links, shape=(len(authors), len(authors)))
        return np.asarray(connected_components(graph, directed=False)[1][authors], np.int64)
