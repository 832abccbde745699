"""Choosing the multi-word terms among the counted n-grams."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from wordkin.arrays import Array
from wordkin.pipeline.terms.grammar import can_be_noun_phrase
from wordkin.pipeline.terms.ngrams import NO_WORD
from wordkin.text.language import Language
from wordkin.text.terms import singular

_NESTED = 0.9  # with this share of its uses inside one longer term, an n-gram is a fragment
_FEWEST_PHRASES, _LEAST_PHRASE_SHARE = 1, 0.05
_FIXED = 0.5  # from this NPMI on, two words belong together whatever stands around them


@dataclass
class Candidate:
    """The spellings of one term, with figures from prose."""

    spellings: Counter[str] = field(default_factory=Counter)
    phrases: int = 0  # occurrences as a whole noun phrase
    npmi: float = 0

    @property
    def count(self) -> int:
        return self.spellings.total()

    def name(self, language: str) -> str:
        """The commonest spelling, in the singular unless that is rare, as in "human rights"."""

        def preference(spelling: str) -> tuple[float, str]:
            is_singular = all(singular(word, language) == word for word in spelling.split())
            return -self.spellings[spelling] * (5 if is_singular else 1), spelling

        return min(self.spellings, key=preference).replace("' ", "'")  # as in "saut d'école"


def grouped(
    ngrams: Array, words: Sequence[str], keys: Sequence[str], counts: Array
) -> dict[str, Candidate]:
    """By `term_key`. `keys` and `counts` are the words' own."""
    candidates, total = defaultdict[str, Candidate](Candidate), int(counts.sum())
    surprisals = [math.log(total / (count or 1)) for count in counts.tolist()] if total else []
    for ids, count, phrases in zip(*(ngrams[n].tolist() for n in _FIELDS), strict=True):
        ids = [id for id in ids if id != NO_WORD]
        if len(set(ids)) < len(ids):
            continue
        candidate = candidates["".join(keys[id] for id in ids)]
        candidate.spellings[" ".join(words[id] for id in ids)] += count
        candidate.phrases += phrases
        surprisal = math.log(total / count)
        pmi = (sum(surprisals[id] for id in ids) - surprisal) / (len(ids) - 1)
        candidate.npmi = max(candidate.npmi, pmi / surprisal)
    return dict(candidates)


_FIELDS = ("words", "count", "phrases")


def chosen(
    candidates: dict[str, Candidate], language: Language, least_npmi: float, most: int
) -> list[str]:
    """The keys of up to `most` terms, those with most evidence first."""
    fit = {
        key: candidate
        for key, candidate in candidates.items()
        if candidate.npmi >= least_npmi
        and (_is_fixed_pair(candidate) or _stands_alone(candidate))
        and can_be_noun_phrase(next(iter(candidate.spellings)).split(), language)
    }
    nested = Counter[str]()
    for candidate in fit.values():
        for spelling, count in candidate.spellings.items():
            for part in (spelling.partition(" ")[2], spelling.rpartition(" ")[0]):
                nested[part] = max(nested[part], count)
    whole = [
        key
        for key, candidate in fit.items()
        if sum(map(nested.__getitem__, candidate.spellings)) < _NESTED * candidate.count
    ]
    return sorted(whole, key=lambda key: (-fit[key].count * fit[key].npmi ** 2, key))[:most]


def _is_fixed_pair(candidate: Candidate) -> bool:
    """With a third word, the NPMI stays high even if that one is there by chance."""
    return candidate.npmi >= _FIXED and next(iter(candidate.spellings)).count(" ") == 1


def _stands_alone(candidate: Candidate) -> bool:
    return candidate.phrases >= max(_FEWEST_PHRASES, _LEAST_PHRASE_SHARE * candidate.count)
