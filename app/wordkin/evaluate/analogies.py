"""Scoring analogy questions by 3CosAdd and 3CosMul (Levy and Goldberg 2014)."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import Literal

import numpy as np
from pydantic import BaseModel, computed_field
from scipy import sparse

from wordkin.arrays import Array, unit
from wordkin.errors import InputError, Unanswerable
from wordkin.evaluate.lookup import Lookup
from wordkin.evaluate.questions import Question
from wordkin.evaluate.sets import AnalogySet
from wordkin.formulas.metrics import log_cos_mul
from wordkin.query.core.forms import chosen_forms
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.vectors.selection import choose
from wordkin.query.words.first_answer import first_answer
from wordkin.recipe import Forms

CANDIDATES = 30_000
TABLE_CELLS = 20_000_000  # bounds the memory of one table of cosines
_SYNTACTIC = re.compile(r"(?i:gram)|[ID]\d\d\b")  # BATS's inflections and derivations too
_CONTENDING = 0.3  # farther below the best score, no word can come first
_Scale = Callable[[Array], Array]
_Ids = tuple[int, ...]  # a, b, c, and then the right answers


class Tally(BaseModel):
    questions: int
    scored: int  # those whose three words and an answer are candidates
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
    forms: Forms = "all"
    sections: dict[str, Tally]
    semantic: Tally | None
    syntactic: Tally | None  # the sections whose names start with "gram", and BATS's I and D
    total: Tally


def score_analogies(
    model: LoadedModel,
    test: AnalogySet,
    candidates: int | None = CANDIDATES,
    forms: Forms | None = None,
) -> AnalogyScore:
    """Questions and answers are limited to the `candidates` most frequent words.

    The inputs' forms are treated as `/analogy` treats them, in a model that stores its groups.
    """
    if candidates is not None and candidates < 1:
        raise InputError("--candidates must be a number of words, or 0 for all of them.")
    if forms == "grouped" and model.stored.forms is None:
        raise Unanswerable(f"{model.label} stores no groups. Build it with --forms grouped.")
    grouped = chosen_forms(model, forms) == "grouped" and model.stored.forms is not None
    solver = _Solver(model, Lookup(model, candidates), grouped)
    sections = {name: solver.tally(questions) for name, questions in test.sections.items()}
    syntactic = [tally for name, tally in sections.items() if _SYNTACTIC.match(name)]
    semantic = [tally for name, tally in sections.items() if not _SYNTACTIC.match(name)]
    return AnalogyScore(
        file=test.name,
        candidates=len(solver.lookup.usable),
        forms="grouped" if grouped else "all",
        sections=sections,
        semantic=_total(semantic) if semantic else None,
        syntactic=_total(syntactic) if syntactic else None,
        total=_total(semantic + syntactic),
    )


class _Solver:
    def __init__(self, model: LoadedModel, lookup: Lookup, grouped: bool) -> None:
        self.lookup, self._model = lookup, model
        self._groups = model.stored.forms if grouped else None
        self._cosines = _cosines(model, len(lookup.usable))

    def tally(self, questions: Sequence[Question]) -> Tally:
        scored = sorted(_as_ids(questions, self.lookup))
        add = mul = 0
        for words, batch in _batches(scored, TABLE_CELLS // len(self.lookup.usable)):
            table = self._cosines(words)
            add += self._correct(batch, words, table, -table, np.asarray)
            terms = log_cos_mul(table, _has_negative_cosines(self._model))
            mul += self._correct(batch, words, *terms, np.exp)
        return Tally(questions=len(questions), scored=len(scored), add_correct=add, mul_correct=mul)

    def _correct(
        self, questions: Sequence[_Ids], words: list[int], toward: Array, away: Array, shown: _Scale
    ) -> int:
        """How often a right answer comes first, by `shown(away[a] + toward[b] + toward[c])`."""
        toward = np.where(self.lookup.usable, toward, -np.inf)
        row = {word: place for place, word in enumerate(words)}
        barred = {word: self._barred_by(word) for word in words}
        correct = 0
        for (a, b), group in groupby(questions, lambda question: question[:2]):
            offset = away[row[a]] + toward[row[b]]
            for _, _, c, *answers in group:
                first = self._first(
                    (a, b, c), offset + toward[row[c]], barred[a] + barred[b] + barred[c], shown
                )
                correct += any(first in self.lookup.in_any_case(d) for d in answers)
        return correct

    def _first(self, asked: _Ids, sums: Array, barred: list[int], shown: _Scale) -> int | None:
        own = dict(zip(barred, shown(sums[barred]).tolist(), strict=True))
        sums[barred] = -np.inf
        if self._groups is None:
            return int(sums.argmax()) if sums.max() > -np.inf else None
        ids = np.flatnonzero((sums >= sums.max() - _CONTENDING) & (sums > -np.inf))
        geometry = choose(self._model, None, "cosine")
        points = [geometry.locate(self._model.entries[word]) for word in asked]
        others = ids, shown(sums[ids])
        found = first_answer(geometry, points, others, ids, lambda word: own.get(word, -np.inf))
        return found[0] if found else None

    def _barred_by(self, word: int) -> list[int]:
        """The candidates that are no answer to a question with this word in it."""
        forms = self._groups.members(word) if self._groups else []
        return [*self.lookup.in_any_case(word), *(f for f in forms if f < len(self.lookup.usable))]


def _as_ids(questions: Iterable[Question], lookup: Lookup) -> Iterator[_Ids]:
    find = cache(lookup.find)
    for a, b, c, d, also_right in questions:
        given = [found for found in map(find, (a, b, c)) if found is not None]
        right = [found for found in map(find, (d, *also_right)) if found is not None]
        if len(given) == 3 and right:
            yield (*given, *right)


def _has_negative_cosines(model: LoadedModel) -> bool:
    recipe = model.manifest.recipe
    return bool(model.stored.vectors or (recipe and recipe.views[0].weighting == "pmi"))


def _cosines(model: LoadedModel, candidates: int) -> Callable[[list[int]], Array]:
    """A function from some candidates to their cosines with all, a row for each."""
    if model.stored.vectors:
        vectors = model.stored.vectors.unit[:candidates]
        return lambda words: vectors[words] @ vectors.T
    weighted = model.stored.weighted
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


def _total(tallies: Sequence[Tally]) -> Tally:
    return Tally(**{name: sum(getattr(t, name) for t in tallies) for name in Tally.model_fields})
