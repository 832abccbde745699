"""The last stage for dense vectors: storing them, with all that makes their lists a look-up."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wordkin.arrays import Array, distinct, spans
from wordkin.pipeline.corpus.vocabulary import EncodedShard, Vocabulary
from wordkin.pipeline.index.indexing import store_vectors
from wordkin.pipeline.prior.joining import Ingredients
from wordkin.pipeline.relations import patterns
from wordkin.pipeline.relations.candidates import POOL, find_candidates
from wordkin.pipeline.relations.evidence import Words
from wordkin.pipeline.relations.forms import find_forms
from wordkin.pipeline.relations.lists import put_stated_first, scored_lists
from wordkin.pipeline.relations.scorer import Scorer
from wordkin.pipeline.relations.substitutes import find_substitutes
from wordkin.pipeline.relations.table import Judged, relations_table
from wordkin.pipeline.runtime.runner import Runner
from wordkin.recipe import Recipe
from wordkin.store.parts import Neighbors
from wordkin.store.prior import PriorWords
from wordkin.store.relations import Kind, Origin
from wordkin.store.writer import ModelWriter
from wordkin.text.opposites import marks_of
from wordkin.text.terms import TermFinder

_ROWS = 8192
_NAMED_IN_A_WARNING = 5


def store_with_lists(
    runner: Runner,
    writer: ModelWriter,
    recipe: Recipe,
    vocabulary: Vocabulary,
    vectors: Array,
    shards: Sequence[EncodedShard] = (),
    prior: PriorWords | None = None,
    ingredients: Ingredients | None = None,
) -> None:
    """`vectors` is scaled to unit rows."""
    has_relations = recipe.opposites or bool(recipe.glossary)
    with runner.progress.stage("index"):
        if recipe.forms == "all" and not has_relations:
            store_vectors(runner, writer, vectors)
            return
        nearest = store_vectors(runner, writer, vectors, POOL)
    with runner.progress.stage("relations"):
        stated = _stated(runner, recipe, vocabulary)
        apart = list(zip(stated.a.tolist(), stated.b.tolist(), strict=True))
        forms = find_forms(vocabulary.words, vectors, recipe.language, apart)
        words = Words(vocabulary, recipe.language, vectors, forms.heads, prior, ingredients)
        substitutes = find_substitutes(runner, words, shards)
        candidates = find_candidates(runner, words, nearest, substitutes)
        del nearest
        counted = pattern_counts(runner, words, candidates, shards, stated)
        scorer = Scorer(words, substitutes, candidates, counted)
        lists, scored = scored_lists(runner, scorer)
        put_stated_first(lists, stated, forms, vectors)
        writer.arrays("forms", **vars(forms))
        writer.arrays("grouped_neighbors", ids=lists.ids, scores=lists.scores)
        if has_relations:
            # Opposites by a prefix need not be neighbours.
            a, b = words.negated.T
            negated = Judged.scored(a, b, scorer.probabilities(a, b))
            table = relations_table(scorer, Judged.joined([scored, negated]), stated)
            writer.arrays("relations", **vars(replace(table, listed=lists.confidences)))


def pattern_counts(
    runner: Runner,
    words: Words,
    candidates: Neighbors,
    shards: Sequence[EncodedShard],
    stated: Judged,
) -> patterns.PatternCounts:
    """Of every pair that the scorer will be asked about."""

    def pair_keys(rows: slice) -> Array:
        ids = candidates.ids[rows]
        a, b = np.nonzero(ids >= 0)[0] + rows.start, ids[ids >= 0]
        in_corpus = ~(words.is_general[a] | words.is_general[b])
        a, b = a[in_corpus], b[in_corpus]
        inner = words.differences(a, b)
        return distinct(np.append(words.group_keys(a, b), words.group_keys(inner.a, inner.b)))

    keys = runner.run(pair_keys, list(spans(len(candidates.ids), _ROWS)), local=True)
    keys += [words.group_keys(*words.negated.T), words.group_keys(stated.a, stated.b)]
    marks = marks_of(words.language.code)
    roles = patterns.word_roles(words.vocabulary.words, words.is_function_word, marks)
    wanted = distinct(np.concatenate(keys))
    del keys
    return patterns.count_patterns(runner, shards, words.heads, roles, wanted)


def _stated(runner: Runner, recipe: Recipe, vocabulary: Vocabulary) -> Judged:
    """The abbreviations that the text defines, and then the glossary's pairs."""
    defined = [(short, long, Kind.ABBREVIATION) for short, long in vocabulary.abbreviations]
    find, given = TermFinder(vocabulary.ids, recipe.language.code).find, []
    for term, other, relation in recipe.glossary:
        if other and relation:
            a, b = find(term), find(other)
            if a is not None and b is not None and a != b:
                given.append((a, b, Kind[relation.upper()]))
    if absent := sorted(term for term in recipe.glossary_terms if find(term) is None):
        runner.progress.warn(
            f"The text lacks {len(absent):,} of the glossary's terms, such as "
            f"{', '.join(map(repr, absent[:_NAMED_IN_A_WARNING]))}. They have no vector and no "
            "list, but lead to their synonyms in a search, /expand and the export."
        )
    return Judged.joined(
        [Judged.stated(defined, Origin.DEFINITION), Judged.stated(given, Origin.GLOSSARY)]
    )
