"""Adding a prior to a build: general words for the vocabulary, and one space for all words."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import filterfalse, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, nonzero_rows, spans, unit
from wordkin.encoder.encoders import Encoder
from wordkin.encoder.files import TextEncoders
from wordkin.errors import InputError
from wordkin.pipeline.corpus.vocabulary import EncodedShard, Entry, Vocabulary, select
from wordkin.pipeline.prior import blending, contexts, padding, slurs
from wordkin.pipeline.prior.sources import EncoderSource, open_source, text_encoders
from wordkin.pipeline.runtime import budget
from wordkin.pipeline.runtime.resources import Resources
from wordkin.pipeline.runtime.runner import Runner
from wordkin.pipeline.updating import Predecessor
from wordkin.recipe import Recipe
from wordkin.store.kept_shards import PRIOR_LOCATION
from wordkin.store.manifest import PriorRecord
from wordkin.store.prior import PriorWords
from wordkin.store.writer import ModelWriter

_GENERAL_WORDS = 50_000  # wordfreq's next ones are mostly names and misspellings


class Ingredients(NamedTuple):
    """The unit vectors that were mixed, times 127 in 8 bits. The second has fewer rows."""

    bare: Array  # the encoder's, of the word alone
    in_context: Array


class Joined(NamedTuple):
    vocabulary: Vocabulary  # the corpus's words, and then the general ones with count 0
    vectors: Array
    words: PriorWords
    record: PriorRecord
    ingredients: Ingredients | None  # if the prior is an encoder


class Prior:
    def __init__(
        self, recipe: Recipe, resources: Resources, predecessor: Predecessor | None = None
    ) -> None:
        """Downloads what it needs. An update looks where its predecessor found the prior."""
        assert recipe.prior
        self._recipe, self._weight, location = recipe, recipe.prior.weight, recipe.prior.source
        if predecessor:
            location = (predecessor.kept / PRIOR_LOCATION).read_text(encoding="utf-8")
        self._source = open_source(location, recipe, resources.models)
        if predecessor:  # callers have stored its embeddings
            self._encoders = TextEncoders(predecessor.model.encoder, predecessor.model.reranker)
        else:
            self._encoders = text_encoders(self._source, recipe)
        before = predecessor and predecessor.model.manifest.prior
        if before and before.revision != self._source.revision:
            resources.progress.warn(
                f"The prior {before.name} has changed from {before.revision} to "
                f"{self._source.revision}, so words may move more than the new text explains."
            )

    @property
    def recipe(self) -> Recipe:
        """For the manifest, which holds no path."""
        prior = self._recipe.prior
        if prior and Path(self._source.location).is_absolute():
            prior = prior.model_copy(update={"source": self._source.name})
        if prior and prior.reranker and (reranker := self._encoders.reranker):
            prior = prior.model_copy(update={"reranker": reranker.settings.name})
        return self._recipe.model_copy(update={"prior": prior})

    def keep_location(self, folder: Path) -> None:
        (folder / PRIOR_LOCATION).write_text(self._source.location, encoding="utf-8")

    def affordable_workers(
        self, resources: Resources, known: list[str], updating: bool = False, tokens: int = 0
    ) -> int:
        words, reduction = len(known) + len(self._general_words(known)), self._recipe.reduction
        dim = reduction.max_dim if reduction.dim == "auto" else reduction.dim
        return budget.affordable_workers(
            resources.memory, resources.workers, words, dim, updating, self._source.memory, tokens
        )

    def _general_words(self, known: list[str]) -> list[str]:
        """Those that the corpus lacks, as far as the recipe's selection admits them."""
        selection, have = self._recipe.selection, set(known)
        entries = (Entry(word, 1) for word in self._common if word not in have)
        admitted = select(entries, selection.model_copy(update={"min_count": 1, "min_docs": 1}))
        room = selection.max_vocab - len(known) if selection.max_vocab else None
        return [entry.word for entry in admitted[:room]]

    def join(
        self,
        runner: Runner,
        writer: ModelWriter,
        corpus: Vocabulary,
        counted: Array | None,
        shards: Sequence[EncodedShard] = (),
    ) -> Joined:
        """Rewrites the vocabulary. `counted`, the corpus's own vectors, is used up."""
        general = self._general_words(corpus.words)
        vocabulary = _extended(corpus, general)
        self._check_words(runner, corpus)
        frequencies = np.array(list(map(self._source.frequency, vocabulary.words)), np.float32)
        vectors = self._vectors(runner, vocabulary.words, frequencies, counted)
        shares, ingredients = np.ones(len(vectors), np.float32), None
        if isinstance(self._source, EncoderSource):
            own = vectors[:0] if counted is None else counted
            in_context = self._in_context(runner, self._source.encoder, corpus, shards, own)
            ingredients = Ingredients(*map(_in_8_bits, (vectors, in_context)))
            blending.add_contexts(own, in_context, self._weight)
        if counted is not None:
            own = frequencies[: len(counted)]
            weights = blending.corpus_weights(corpus.counts, corpus.tokens, own)
            shares = blending.mix(vectors, counted, *weights, self._weight)
        writer.vocabulary(vocabulary.words, vocabulary.counts, vocabulary.document_counts)
        writer.arrays("prior", frequencies=frequencies, shares=shares)
        writer.encoders(self._encoders)
        padding.add_empty_rows(writer, len(general))
        record = PriorRecord(
            name=self._source.name,
            revision=self._source.revision,
            weight=self._weight,
            general_words=len(general),
        )
        return Joined(vocabulary, vectors, PriorWords(frequencies, shares), record, ingredients)

    def _in_context(
        self,
        runner: Runner,
        encoder: Encoder,
        corpus: Vocabulary,
        shards: Sequence[EncodedShard],
        counted: Array,
    ) -> Array:
        is_function_word = self._recipe.language.is_function_word
        plain = np.array([w[0].isalpha() and not is_function_word(w) for w in corpus.words], bool)
        states = contexts.vectors_in_context(runner, encoder, shards, plain & ~corpus.is_identifier)
        if not states.any():
            return counted[:0]
        return blending.whiten(states, corpus.counts[: len(states)], counted.shape[1])

    @cached_property
    def _common(self) -> list[str]:
        """The source's first words that a text could yield. Numbers say nothing in general."""
        tokenizer, limit = self._recipe.tokenizer, self._recipe.selection.max_vocab
        words = filter(self._source.frequency, map(tokenizer.entry, self._source.words()))
        tokens = (word for word in words if word[:1].isalpha() and tokenizer.words(word) == [word])
        decent = filterfalse(slurs.offensive_test(self._recipe.language.code), tokens)
        return list(dict.fromkeys(islice(decent, min(limit or _GENERAL_WORDS, _GENERAL_WORDS))))

    def _check_words(self, runner: Runner, corpus: Vocabulary) -> None:
        if self._common:
            return
        lack = f"The prior has no list of general words for --language {self._recipe.language.code}"
        if not corpus.words:
            raise InputError(f"{lack}, so it needs a corpus.")
        runner.progress.warn(f"{lack}, so the model knows only the corpus's words.")

    def _vectors(
        self, runner: Runner, words: list[str], frequencies: Array, counted: Array | None
    ) -> Array:
        if not words:
            raise InputError("No general word passes --drop-pattern and --stop-words.")
        given = self._source.vectors(runner, words)
        if not nonzero_rows(given).any():
            raise InputError(f"The prior {self._source.name} knows none of the corpus's words.")
        vectors = blending.whiten(given, frequencies, self._dim(given, counted))
        del given
        blending.pool_inflections(vectors, words, self._recipe.language.code)
        return vectors

    def _dim(self, given: Array, counted: Array | None) -> int:
        """As asked, unless neither side has so many. A tiny corpus has fewer."""
        reduction = self._recipe.reduction
        own = 0 if counted is None else counted.shape[1]
        asked = own or reduction.max_dim if reduction.dim == "auto" else reduction.dim
        return int(max(min(asked, given.shape[1]), own))


def _in_8_bits(vectors: Array) -> Array:
    small = np.empty(vectors.shape, np.int8)
    for rows in spans(len(vectors), 2048):
        small[rows] = np.rint(127 * unit(vectors[rows]))
    return small


def _extended(corpus: Vocabulary, general: list[str]) -> Vocabulary:
    zeros = (0, len(general))
    return replace(
        corpus,
        words=corpus.words + general,
        counts=np.pad(corpus.counts, zeros),
        document_counts=np.pad(corpus.document_counts, zeros),
        capitals=np.pad(corpus.capitals, zeros),
    )
