"""Scoring analogy questions by 3CosAdd and 3CosMul (Levy and Goldberg 2014)."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal

import numpy as np
from pydantic import BaseModel, computed_field
from scipy import sparse

from wordkin.arrays import Array, unit
from wordkin.errors import InputError
from wordkin.evaluate.lookup import Lookup
from wordkin.evaluate.sets import AnalogySet
from wordkin.query.core.lexicon import Lexicon

CANDIDATES = 30_000
_EPSILON = 0.001
_TABLE_CELLS = 20_000_000  # bounds the memory of one table of cosines
_Ids = tuple[int, ...]


class Tally(BaseModel):
    questions: int
    scored: int  # those whose four words are all candidates
    add_correct: int
    mul_correct: int

    @computed_field  # type: ignore[prop-decorator]
    @property
    def coverage(self) -> float:
        return self.scored / self.questions

    @computed_field  # type: ignore[prop-decorator]
    @property
    def add(self) -> float | None:
        return self.add_correct / self.scored if self.scored else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def mul(self) -> float | None:
        return self.mul_correct / self.scored if self.scored else None


class AnalogyScore(BaseModel):
    kind: Literal["analogy"] = "analogy"
    file: str
    candidates: int
    sections: dict[str, Tally]
    semantic: Tally | None
    syntactic: Tally | None  # the sections whose names start with "gram"
    total: Tally


def score_analogies(
    lexicon: Lexicon, test: AnalogySet, candidates: int | None = CANDIDATES
) -> AnalogyScore:
    """Questions and answers are limited to the `candidates` most frequent words."""
    if candidates is not None and candidates < 1:
        raise InputError("--candidates must be a number of words, or 0 for all of them.")
    lookup, sections = Lookup(lexicon, candidates), {}
    cosines = _cosines(lexicon, len(lookup.usable))
    for name, questions in test.sections.items():
        ids = {word: lookup.find(word) for word in set().union(*questions)}
        known = (tuple(i for word in q if (i := ids[word]) is not None) for q in questions)
        scored = sorted(question for question in known if len(question) == 4)
        add = mul = 0
        for words, batch in _batches(scored, _TABLE_CELLS // len(lookup.usable)):
            table = cosines(words)
            add += _correct(batch, words, table, -table, lookup)
            # In logarithms, Mul's product is a sum like Add's.
            positive = (table + 1) / 2 if _has_negative_cosines(lexicon) else table
            positive = positive.clip(np.finfo(np.float32).tiny, None)
            mul += _correct(batch, words, np.log(positive), -np.log(positive + _EPSILON), lookup)
        sections[name] = Tally(
            questions=len(questions), scored=len(scored), add_correct=add, mul_correct=mul
        )
    syntactic = [tally for name, tally in sections.items() if name.lower().startswith("gram")]
    semantic = [tally for name, tally in sections.items() if not name.lower().startswith("gram")]
    return AnalogyScore(
        file=test.name,
        candidates=len(lookup.usable),
        sections=sections,
        semantic=_total(semantic) if semantic else None,
        syntactic=_total(syntactic) if syntactic else None,
        total=_total(semantic + syntactic),
    )


def _has_negative_cosines(lexicon: Lexicon) -> bool:
    recipe = lexicon.manifest.recipe
    return bool(lexicon.model.vectors or (recipe and recipe.views[0].weighting == "pmi"))


def _cosines(lexicon: Lexicon, candidates: int) -> Callable[[list[int]], Array]:
    """A function from some candidates to their cosines with all, a row for each."""
    if lexicon.model.vectors:
        vectors = lexicon.model.vectors.unit[:candidates]
        return lambda words: vectors[words] @ vectors.T
    weighted = lexicon.model.weighted
    assert weighted
    indptr = weighted.indptr[: candidates + 1]
    cells = (weighted.data[: indptr[-1]], weighted.indices[: indptr[-1]], indptr)
    rows = sparse.csr_array(cells, shape=(candidates, len(weighted.contexts)))
    lengths = np.where(weighted.lengths > 0, weighted.lengths, 1)[:candidates].astype(np.float32)
    return lambda words: np.ascontiguousarray((rows @ unit(rows[words].toarray()).T).T / lengths)


def _batches(questions: Iterable[_Ids], most_words: int) -> Iterator[tuple[list[int], list[_Ids]]]:
    """Thousands of questions share a few words, so one small table of cosines serves them all."""
    words, batch = set[int](), list[_Ids]()
    for question in questions:
        if batch and len(words) >= most_words:
            yield sorted(words), batch
            words, batch = set(), []
        words.update(question[:3])
        batch.append(question)
    if batch:
        yield sorted(words), batch


def _correct(
    questions: Sequence[_Ids], words: list[int], toward: Array, away: Array, lookup: Lookup
) -> int:
    """How often d has the highest `away[a] + toward[b] + toward[c]`."""
    toward = np.where(lookup.usable, toward, -np.inf)
    row = {word: place for place, word in enumerate(words)}
    for word, place in row.items():  # a, b and c are never answers
        toward[place, lookup.in_any_case(word)] = away[place, lookup.in_any_case(word)] = -np.inf
    correct = 0
    for (a, b), group in groupby(questions, lambda question: question[:2]):
        offset = away[row[a]] + toward[row[b]]
        for _, _, c, d in group:
            scores = offset + toward[row[c]]
            best = int(scores.argmax())
            correct += best in lookup.in_any_case(d) and bool(scores[best] > -np.inf)
    return correct


def _total(tallies: Sequence[Tally]) -> Tally:
    return Tally(**{name: sum(getattr(t, name) for t in tallies) for name in Tally.model_fields})
