"""The last stage for dense vectors: storing them, with all that makes their lists a look-up."""

from collections.abc import Sequence

from wordkin.arrays import Array
from wordkin.formulas.listing import POOL
from wordkin.pipeline.corpus.vocabulary import EncodedShard, Vocabulary
from wordkin.pipeline.index import grouped_lists, opposites
from wordkin.pipeline.index.indexing import store_vectors
from wordkin.pipeline.runtime.runner import Runner
from wordkin.recipe import Recipe
from wordkin.store.prior import PriorWords, word_probabilities
from wordkin.store.writer import ModelWriter
from wordkin.text.opposites import marks_of


def store_with_lists(
    runner: Runner,
    writer: ModelWriter,
    recipe: Recipe,
    vocabulary: Vocabulary,
    vectors: Array,
    shards: Sequence[EncodedShard] = (),
    prior: PriorWords | None = None,
) -> None:
    """`vectors` is scaled to unit rows."""
    if recipe.forms == "all" and not recipe.opposites:
        store_vectors(runner, writer, vectors)
        return
    words, counts, language = vocabulary.words, vocabulary.counts, recipe.language
    nearest = store_vectors(runner, writer, vectors, POOL)
    heads = grouped_lists.store_forms(writer, words, vectors, language)
    general = prior.frequencies if prior else None
    shares = word_probabilities(len(words), counts, vocabulary.tokens, general)
    grouped_lists.store_lists(runner, writer, nearest, heads, shares, counts, prior)
    if recipe.opposites and (marks := marks_of(language.code)):
        opposites.store_opposites(runner, writer, shards, words, counts, heads, marks)
