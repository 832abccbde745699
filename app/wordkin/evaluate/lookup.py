"""Finding a test set's words in a model, whichever of the two is lower-cased."""

from collections import defaultdict

import numpy as np

from wordkin.query.core.loaded_model import LoadedModel


class Lookup:
    """Among the model's first `limit` words, leaving out those that have no vector."""

    def __init__(self, model: LoadedModel, limit: int | None = None) -> None:
        rows = model.stored.vectors or model.stored.weighted
        assert rows  # a model has one or the other
        if limit is not None:
            # Terms take no word's place, so that models with and without get the same questions.
            limit = int(np.searchsorted(np.cumsum(~model.is_term), limit, side="right"))
        self._model, self.usable = model, rows.lengths[:limit] > 0
        self._spellings = defaultdict[str, list[int]](list)
        for word, entry in enumerate(model.entries[:limit]):
            if self.usable[word]:
                self._spellings[entry.lower()].append(word)

    def find(self, word: str) -> int | None:
        """The word as it is written, or else its most frequent spelling in any case."""
        found = self._model.find(word)
        if found is not None and found < len(self.usable) and self.usable[found]:
            return found
        return next(iter(self._spellings.get(self._model.tokenizer.entry(word).lower(), ())), None)

    def in_any_case(self, word: int) -> list[int]:
        return self._spellings[self._model.entries[word].lower()]
