"""Which raw counts a question reads, and what to build where a model lacks them."""

from typing import Literal

from wordkin.arrays import Array
from wordkin.errors import Unanswerable
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.recipe import Recipe
from wordkin.store.parts import Counts

Scope = Literal["window", "adjacent", "sentence", "document", "dependency", "table"]

_REMEDIES: dict[Scope, str] = {
    "window": "Build a model from text",
    "adjacent": "Build a model from text",
    "sentence": "Build it with --sentence-counts",
    "document": "Build it with --recipe lsa",
    "dependency": "Build it with --recipe syntax",
    "table": "Build it with --context table or --recipe lsa",
}


def recipe_of(model: LoadedModel) -> Recipe:
    if model.manifest.recipe is None or model.manifest.corpus is None:
        raise _imported(model)
    return model.manifest.recipe


def word_counts(model: LoadedModel) -> Array:
    if model.stored.vocabulary.counts is None:
        raise _imported(model)
    return model.stored.vocabulary.counts


def listed_words(model: LoadedModel, corpus_only: bool) -> int:
    """A prior's general words end the vocabulary, so a list may show the first so many."""
    if corpus_only and not model.manifest.corpus_words:
        raise Unanswerable(f"{model.label} was built with no corpus, so leave corpus_only out.")
    return model.manifest.corpus_words if corpus_only else len(model.entries)


def token_total(model: LoadedModel) -> int:
    if model.manifest.corpus is None:
        raise _imported(model)
    return model.manifest.corpus.tokens


def own_scope(model: LoadedModel) -> Scope:
    """The raw counts that lie behind the sparse space."""
    views = recipe_of(model).views
    return views[0].context if len(views) == 1 else "window"


def counts_in(model: LoadedModel, scope: Scope) -> Counts:
    stored = model.stored
    counts = {
        "window": stored.window_counts,
        "adjacent": stored.adjacent_counts,
        "sentence": stored.sentence_counts,
        "document": stored.document_counts,
        "dependency": stored.dependency_counts,
        "table": stored.table_counts or stored.document_counts,
    }[scope]
    if counts is None:
        refuse_if_slim(model, "counts")
        cause = ", as it was built from a table" if recipe_of(model).uses("table") else ""
        raise Unanswerable(
            f"{model.label} has no {scope} counts{cause}. {_REMEDIES[scope]}. "
            f"Its own scope is {own_scope(model)}."
        )
    return counts


def refuse_if_slim(model: LoadedModel, lacking: str) -> None:
    if model.manifest.slim:
        raise Unanswerable(
            f"{model.label} is a slim copy, which has no {lacking}. Ask the whole model."
        )


def _imported(model: LoadedModel) -> Unanswerable:
    origin = "was built with no corpus" if model.manifest.prior else "holds imported vectors"
    return Unanswerable(
        f"{model.label} {origin}, so it has no counts and no sparse space. "
        "Ask a model made from text by `wordkin build`."
    )
