"""The pointwise mutual information of a word and a context, with the counts behind it."""

from typing import Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, Field
from rapidfuzz import process
from rapidfuzz.distance import OSA

from wordkin.arrays import Array
from wordkin.errors import InputError, Unanswerable, UnknownWord
from wordkin.formulas import association
from wordkin.query.core.arguments import check_choice, check_number
from wordkin.query.core.loaded_model import Answer, LoadedModel
from wordkin.query.core.scopes import Scope, counts_in, recipe_of, token_total, word_counts
from wordkin.store.parts import Counts

Margins = Literal["table", "tokens"]

_LEAST_ADD_K = 1e-100  # the square of a smaller one could underflow
_COUNTED: dict[Scope, str] = {
    "window": "times the context stands within {window} words of the word",
    "adjacent": "times the context directly follows the word",
    "sentence": "sentences that hold both",
    "document": "documents that hold both",
    "dependency": "arcs that give the word this context",
    "table": "the table's cell",
}
_MARGINS = {
    "table": "the row's sum, the column's sum and the sum of the table",
    "tokens": "each word's occurrences and the corpus's tokens",
    "sentences": "the sentences that hold each word and all sentences",
    "documents": "the documents that hold each word and all documents",
}


class Smoothed(BaseModel):
    """What took the raw counts' places in the formula."""

    count: float
    word_count: float
    context_count: float
    total: float


class Pmi(Answer):
    word: str
    context: str
    pmi: float | None = Field(description="In bits; null if the two were never seen together.")
    ppmi: float
    npmi: float | None = Field(description="-1 if the two were never seen together.")
    count: int
    word_count: int
    context_count: int
    total: int
    scope: Scope
    margins: Literal["table", "tokens", "sentences", "documents"]
    window: int | None = Field(description="Words on each side, if the scope is window.")
    alpha: float
    add_k: float
    smoothed: Smoothed | None
    definition: str


class _Margins(NamedTuple):
    name: Literal["table", "tokens", "sentences", "documents"]
    words: Array
    contexts: Array
    total: int


def pmi(
    model: LoadedModel,
    word: str,
    context: str,
    *,
    scope: Scope | None = None,
    margins: Margins | None = None,
    alpha: float = 1,
    add_k: float = 0,
) -> Pmi:
    """From raw counts, whatever the recipe, and unsmoothed unless `alpha` or `add_k` asks."""
    check_choice("scope", scope, Scope)
    check_choice("margins", margins, Margins)
    check_number("alpha", alpha, 0, 1)
    check_number("add_k", add_k, 0, 1e6)
    if 0 < add_k < _LEAST_ADD_K:
        raise InputError(f"add_k must be 0, or at least {_LEAST_ADD_K:g}.")
    if not alpha:
        raise InputError("alpha must be above 0. The usual value is 0.75, and 1 smooths nothing.")
    scope = scope or _implied_scope(model, context)
    counts, row = counts_in(model, scope), model.id_of(word)
    sums = _margins(model, counts, scope, margins)
    column: int | None
    if scope in ("dependency", "table"):
        name, column = _named_context(model, counts, scope, context)
    else:
        column = model.id_of(context)
        name = model.entries[column]
    if column is None:
        raw = (0, sums.words.item(row), 0)
    elif scope in ("window", "adjacent") and model.is_term[column]:
        raw = _with_term_as_context(model, counts, scope, sums, row, column)
    else:
        together = _together(counts, scope, sums, row, column)
        raw = (together, sums.words.item(row), sums.contexts.item(column))
    smoothed = None
    if alpha != 1 or add_k:
        smoothed = _smoothed(*raw, _only_words(model, sums, scope), alpha, add_k)
    used = (*raw, sums.total) if smoothed is None else tuple(smoothed.model_dump().values())
    bits, normalised = _scores(*used)
    window = recipe_of(model).pmi_window if scope == "window" else None
    return Pmi(
        model=model.label,
        word=model.entries[row],
        context=name,
        pmi=bits,
        ppmi=max(bits or 0, 0),
        npmi=normalised,
        count=raw[0],
        word_count=raw[1],
        context_count=raw[2],
        total=sums.total,
        scope=scope,
        margins=sums.name,
        window=window,
        alpha=alpha,
        add_k=add_k,
        smoothed=smoothed,
        definition=(
            "log2(count * total / (word_count * context_count))"
            f"{', on the smoothed values' if smoothed else ''}. "
            f"count: {_COUNTED[scope].format(window=window)}. "
            f"word_count, context_count and total: {_MARGINS[sums.name]}."
        ),
    )


def _implied_scope(model: LoadedModel, context: str) -> Scope:
    """The window, unless the context can only be one of the model's named columns."""
    stored = model.stored
    if stored.table_counts:
        return "table"
    if model.tokenizer.entry(context) not in model.ids:
        if stored.document_counts and context.strip() in stored.document_counts.context_ids:
            return "table"
        if stored.dependency_counts and "/" in context:
            return "dependency"
    return "window"


def _margins(model: LoadedModel, counts: Counts, scope: Scope, asked: Margins | None) -> _Margins:
    if asked == "tokens" and scope not in ("window", "adjacent"):
        raise InputError(f"margins=tokens needs scope=window or scope=adjacent, not {scope}.")
    if asked == "tokens" or (scope == "adjacent" and asked is None):
        return _Margins("tokens", word_counts(model), word_counts(model), token_total(model))
    if scope == "document":
        if asked:
            raise InputError("scope=document takes no margins. For a cell, use scope=table.")
        holding = np.diff(counts.indptr)
        return _Margins("documents", holding, holding, len(counts.column_sums))
    sentences, corpus = model.stored.sentence_counts, model.manifest.corpus
    if scope == "sentence" and asked is None and sentences and corpus:
        return _Margins("sentences", sentences.holding, sentences.holding, corpus.sentences or 0)
    return _Margins("table", counts.row_sums, counts.column_sums, counts.total)


def _named_context(
    model: LoadedModel, counts: Counts, scope: Scope, context: str
) -> tuple[str, int | None]:
    """The context's name, and its column: None for a relation that a known word never fills."""
    names = [context.strip(), model.tokenizer.entry(context)]
    relation, _, filler = context.strip().partition("/")
    if scope == "dependency" and (found := model.find(filler)) is not None:
        names.append(f"{relation.lower()}/{model.entries[found]}")
    for name in names:
        if name in counts.context_ids:
            return name, counts.context_ids[name]
    if len(names) > 2 and any(name.startswith(f"{relation.lower()}/") for name in counts.contexts):
        return names[-1], None
    near = process.extract(names[-1], counts.contexts, scorer=OSA.distance, score_cutoff=2)
    raise UnknownWord(context, [name for name, _, _ in near])


def _together(counts: Counts, scope: Scope, sums: _Margins, row: int, column: int) -> int:
    if scope == "document":
        first, second = (counts.indices[counts.cells(word)] for word in (row, column))
        return len(np.intersect1d(first, second, assume_unique=True))
    if sums.name == "sentences" and row == column:
        return int(sums.words[row])
    return counts.count(row, column)


def _with_term_as_context(
    model: LoadedModel, counts: Counts, scope: Scope, sums: _Margins, word: int, term: int
) -> tuple[int, int, int]:
    """A multi-word term has a row and no column, but a window is the same from either side."""
    if scope == "adjacent" or model.is_term[word]:
        raise Unanswerable(
            f"{model.entries[term]!r} is a multi-word term, and only words are counted around "
            "terms. Give it as the word, with a single word as its context; or build with "
            "--sentence-counts and ask for scope=sentence."
        )
    return counts.count(term, word), sums.words.item(word), sums.words.item(term)


def _only_words(model: LoadedModel, sums: _Margins, scope: Scope) -> _Margins:
    """A prior's words and multi-word terms are not in the total, so smoothing adds none to it."""
    counted = np.flatnonzero(~model.is_term[: model.manifest.corpus_words])
    contexts = sums.contexts if scope in ("dependency", "table") else sums.contexts[counted]
    return sums._replace(words=sums.words[counted], contexts=contexts)


def _smoothed(
    count: int, word_count: int, context_count: int, sums: _Margins, alpha: float, k: float
) -> Smoothed:
    """k goes into every cell first. alpha then shares the contexts' sum out more evenly."""
    words, contexts = len(sums.words), len(sums.contexts)
    grown = sums.contexts + float(k) * words
    scale = grown.sum() / (np.sum(grown**alpha) or 1)
    return Smoothed(
        count=count + k,
        word_count=word_count + k * contexts,
        context_count=(context_count + k * words) ** alpha * scale,
        total=sums.total + k * words * contexts,
    )


def _scores(
    count: float, word_count: float, context_count: float, total: float
) -> tuple[float | None, float | None]:
    if not count:
        return None, -1
    counts = (count, word_count, context_count, total)
    # With token margins a pair can outnumber the tokens, and then has no probability.
    normalised = float(association.npmi(*counts)) if count <= total else None
    return float(association.pmi(*counts)), normalised
