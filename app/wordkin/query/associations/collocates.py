"""The contexts that go most strongly with a word."""

from typing import Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, Field

from wordkin.arrays import Array, top
from wordkin.errors import InputError, Unanswerable
from wordkin.formulas.association import ASSOCIATIONS, Association
from wordkin.query.core.arguments import check_choice, check_whole
from wordkin.query.core.cache import per_model
from wordkin.query.core.loaded_model import Answer, LoadedModel
from wordkin.query.core.scopes import Scope, counts_in, recipe_of

Side = Literal["both", "left", "right"]
USUAL_MIN_COUNT = 5
ENOUGH = 10  # results that the default minimum count must leave, where there are so many


class Collocate(BaseModel):
    word: str
    context: str = Field(description="The name that /pmi takes: the word, or `obj/tea`.")
    relation: str | None
    score: float
    count: int
    context_count: int


class Collocates(Answer):
    word: str
    scope: Scope
    side: Side | None
    relation: str | None
    window: int | None = Field(description="Words on each side, if the scope is window.")
    association: Association
    min_count: int = Field(description="As asked, or as chosen for this word.")
    word_count: int
    total: int
    collocates: list[Collocate]


class _Row(NamedTuple):
    """A word's cells, and the margins of the table that they come from."""

    columns: Array
    counts: Array
    word_count: int
    context_counts: Array
    total: int


def collocates(
    model: LoadedModel,
    word: str,
    k: int = 10,
    *,
    side: Side | None = None,
    relation: str | None = None,
    association: Association = "logdice",
    min_count: int | None = None,
) -> Collocates:
    """By `side` within the window or by grammatical `relation`, from raw counts."""
    check_whole("k", k)
    check_whole("min_count", min_count, 0)
    check_choice("side", side, Side)
    check_choice("association", association, Association)
    scope, found = _scope(model, side, relation), model.id_of(word)
    row = _row(model, scope, found, side)
    eligible = np.arange(len(row.columns))
    if relation is not None:
        relation, wanted = _relation(model, relation)
        eligible = np.flatnonzero(wanted[row.columns])
    if min_count is None:
        min_count = affordable_minimum(row.counts[eligible], USUAL_MIN_COUNT)
    eligible = eligible[row.counts[eligible] >= min_count]
    margins = (row.word_count, row.context_counts[eligible], row.total)
    best, scores = strongest(association, row.counts[eligible], *margins, k=k)
    names = model.entries if scope == "window" else counts_in(model, scope).contexts
    listed = []
    for cell, score in zip(eligible[best], scores.tolist(), strict=True):
        name = names[row.columns[cell]]
        prefix, _, filler = name.partition("/") if scope == "dependency" else (None, "", name)
        counts = {"count": row.counts.item(cell), "context_count": row.context_counts.item(cell)}
        listed.append(Collocate(word=filler, context=name, relation=prefix, score=score, **counts))
    return Collocates(
        model=model.label,
        word=model.entries[found],
        scope=scope,
        side=side or "both" if scope == "window" else None,
        relation=relation,
        window=recipe_of(model).pmi_window if scope == "window" else None,
        association=association,
        min_count=min_count,
        word_count=row.word_count,
        total=row.total,
        collocates=listed,
    )


def affordable_minimum(counts: Array, usual: int, enough: int = ENOUGH) -> int:
    """The usual minimum count, lowered as far as it takes to leave enough results."""
    if len(counts) < enough:
        return 1
    return min(usual, int(np.partition(counts, -enough)[-enough]))


def strongest(
    association: Association,
    counts: Array,
    word_counts: Array | int,
    context_counts: Array,
    total: int,
    k: int,
) -> tuple[Array, Array]:
    """The positions of the k strongest pairs, and their scores."""
    scores = ASSOCIATIONS[association](counts, word_counts, context_counts, total)
    eligible = np.arange(len(counts))
    if association == "log-likelihood":  # it is just as high for words that avoid each other
        eligible = np.flatnonzero(counts * float(total) >= context_counts * (word_counts * 1.0))
    best = eligible[top(scores[eligible], k)]
    return best, scores[best]


def _scope(model: LoadedModel, side: Side | None, relation: str | None) -> Scope:
    if side is not None and relation is not None:
        raise InputError("Give a side or a relation, not both: a relation has no side.")
    if relation is not None or (side is None and model.stored.dependency_counts):
        return "dependency"
    return "table" if model.stored.table_counts and side in (None, "both") else "window"


def _row(model: LoadedModel, scope: Scope, word: int, side: Side | None) -> _Row:
    table, window = counts_in(model, scope), model.stored.window_counts
    columns, counts = table.row(word)
    if window is None or side in (None, "both"):
        sums = (table.row_sums.item(word), table.column_sums[columns], table.total)
        return _Row(columns, counts, *sums)
    # The left table is the right one transposed, so each has the other's margins.
    rights, right_sums = window.right(window.cells(word)), window.right_row_sums
    if side == "right":
        counts, word_count = rights, right_sums.item(word)
        context_counts = window.row_sums[columns] - right_sums[columns]
    else:
        counts, word_count = counts - rights, window.row_sums.item(word) - right_sums.item(word)
        context_counts = right_sums[columns]
    seen = counts > 0
    return _Row(columns[seen], counts[seen], word_count, context_counts[seen], window.total // 2)


def _relation(model: LoadedModel, asked: str) -> tuple[str, Array]:
    """The relation's name, and which columns have it."""
    numbers, of_columns = _relations(model)
    name = asked.strip().lower()
    if name not in numbers:
        raise Unanswerable(
            f"{model.label} has no relation {asked!r}. It has: {', '.join(sorted(numbers))}."
        )
    return name, of_columns == numbers[name]


@per_model
def _relations(model: LoadedModel) -> tuple[dict[str, int], Array]:
    numbers: dict[str, int] = {}
    prefixes = (name.partition("/")[0] for name in counts_in(model, "dependency").contexts)
    return numbers, np.array([numbers.setdefault(prefix, len(numbers)) for prefix in prefixes])
