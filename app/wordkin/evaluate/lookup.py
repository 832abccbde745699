"""Finding a test set's words in a model, whichever of the two is lower-cased."""

from collections import defaultdict

from wordkin.query.core.lexicon import Lexicon


class Lookup:
    """Among the model's first `limit` words, leaving out those that have no vector."""

    def __init__(self, lexicon: Lexicon, limit: int | None = None) -> None:
        rows = lexicon.model.vectors or lexicon.model.weighted
        assert rows  # a model has one or the other
        self._lexicon, self.usable = lexicon, rows.lengths[:limit] > 0
        self._spellings = defaultdict[str, list[int]](list)
        for word, entry in enumerate(lexicon.entries[:limit]):
            if self.usable[word]:
                self._spellings[entry.lower()].append(word)

    def find(self, word: str) -> int | None:
        """The word as it is written, or else its most frequent spelling in any case."""
        found = self._lexicon.find(word)
        if found is not None and found < len(self.usable) and self.usable[found]:
            return found
        return next(
            iter(self._spellings.get(self._lexicon.tokenizer.entry(word).lower(), ())), None
        )

    def in_any_case(self, word: int) -> list[int]:
        return self._spellings[self._lexicon.entries[word].lower()]
