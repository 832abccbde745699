"""Which raw counts a question reads, and what to build where a model lacks them."""

from typing import Literal

from wordkin.arrays import Array
from wordkin.errors import Unanswerable
from wordkin.query.core.lexicon import Lexicon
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


def recipe_of(lexicon: Lexicon) -> Recipe:
    if lexicon.manifest.recipe is None or lexicon.manifest.corpus is None:
        raise _imported(lexicon)
    return lexicon.manifest.recipe


def word_counts(lexicon: Lexicon) -> Array:
    if lexicon.model.vocabulary.counts is None:
        raise _imported(lexicon)
    return lexicon.model.vocabulary.counts


def listed_words(lexicon: Lexicon, corpus_only: bool) -> int:
    """A prior's general words end the vocabulary, so a list may show the first so many."""
    if corpus_only and not lexicon.manifest.corpus_words:
        raise Unanswerable(f"{lexicon.label} was built with no corpus, so leave corpus_only out.")
    return lexicon.manifest.corpus_words if corpus_only else len(lexicon.entries)


def token_total(lexicon: Lexicon) -> int:
    if lexicon.manifest.corpus is None:
        raise _imported(lexicon)
    return lexicon.manifest.corpus.tokens


def own_scope(lexicon: Lexicon) -> Scope:
    """The raw counts that lie behind the sparse space."""
    views = recipe_of(lexicon).views
    return views[0].context if len(views) == 1 else "window"


def counts_in(lexicon: Lexicon, scope: Scope) -> Counts:
    model = lexicon.model
    counts = {
        "window": model.window_counts,
        "adjacent": model.adjacent_counts,
        "sentence": model.sentence_counts,
        "document": model.document_counts,
        "dependency": model.dependency_counts,
        "table": model.table_counts or model.document_counts,
    }[scope]
    if counts is None:
        refuse_if_slim(lexicon, "counts")
        cause = ", as it was built from a table" if recipe_of(lexicon).uses("table") else ""
        raise Unanswerable(
            f"{lexicon.label} has no {scope} counts{cause}. {_REMEDIES[scope]}. "
            f"Its own scope is {own_scope(lexicon)}."
        )
    return counts


def refuse_if_slim(lexicon: Lexicon, lacking: str) -> None:
    if lexicon.manifest.slim:
        raise Unanswerable(
            f"{lexicon.label} is a slim copy, which has no {lacking}. Ask the whole model."
        )


def _imported(lexicon: Lexicon) -> Unanswerable:
    origin = "was built with no corpus" if lexicon.manifest.prior else "holds imported vectors"
    return Unanswerable(
        f"{lexicon.label} {origin}, so it has no counts and no sparse space. "
        "Ask a model made from text by `wordkin build`."
    )
