"""Scoring texts that come with a request, where no index knows them."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.encoder.encoders import Encoder
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.ranking.cosines import UNKNOWN_WEIGHT, topic_row, words_of
from wordkin.query.ranking.encoding import encoder_figures, reranker_figures
from wordkin.query.ranking.matches import Matches, Tokens
from wordkin.query.ranking.scoring import Figures, best_of_each, passage_figures, score_of
from wordkin.query.ranking.terms import Keys, Query
from wordkin.readers.document import plain_document
from wordkin.readers.passages import cut_passages
from wordkin.text.analysis import analyzer_of, hashed

_LEAST_WEIGHT = 0.01  # of a function word, in a query that has no others


class SentTexts:
    """As a query's `Corpus`. Words weigh by the model alone, so the texts do not affect that."""

    def __init__(self, model: LoadedModel, texts: Sequence[str]) -> None:
        self._model, self._texts = model, texts

    def idf(self, word: str, forms: Sequence[Keys]) -> float:
        if (topics := self._model.stored.topics) is not None:
            return float(topics.idf[topic_row(topics, forms)])
        known = self._id(word)
        weight = UNKNOWN_WEIGHT if known < 0 else words_of(self._model).weights.item(known)
        return max(weight, _LEAST_WEIGHT)

    def lacks(self, word: str, forms: Sequence[Keys]) -> bool:
        return self._id(word) < 0

    def keys_from(self, prefix: str) -> list[str]:
        return []

    @cached_property
    def spellings(self) -> list[str]:
        words = analyzer_of(self._model.language).tokenizer.words
        return sorted({word for text in self._texts for word in words(text)})

    def _id(self, word: str) -> int:
        return int(words_of(self._model).find(np.array([hashed(word)], np.uint32))[0])


class ScoredPassages(NamedTuple):
    """Those of several texts, in order. Every text has at least one."""

    texts: list[str]  # each passage's own
    owners: Array  # the number of the text that it is part of
    starts: Array  # in that text
    tokens: Tokens
    matches: Matches
    figures: Figures


def score_passages(
    model: LoadedModel, query: Query, texts: Sequence[str], encoder: Encoder | None
) -> ScoredPassages:
    """The cross-encoder reads each text's best passage."""
    cut = [
        (number, passage.start, text[passage.start : passage.end])
        for number, text in enumerate(texts)
        for passage in cut_passages(plain_document(text), model.language)
    ]
    owners, starts = (np.array([one[column] for one in cut], np.int64) for column in (0, 1))
    own = [text for _, _, text in cut]
    tokens = Tokens.of_texts(analyzer_of(model.language), own)
    matches, figures = passage_figures(model, query, tokens)
    if encoder and query.terms:
        figures["encoder"] = encoder_figures(encoder, query.text, own)
    if encoder and query.terms and model.reranker:
        best, judged = best_of_each(owners, score_of(figures)), np.zeros(len(own))
        judged[best] = reranker_figures(model.reranker, query.text, [own[one] for one in best])
        figures["reranker"] = judged
    return ScoredPassages(own, owners, starts, tokens, matches, figures)
