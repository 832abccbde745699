"""A query as its different words, each with its share of the query's weight."""

from typing import NamedTuple

from pydantic import Field

from wordkin.arrays import Array
from wordkin.errors import LimitExceeded
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.matching.text import Occurrence, WordIds, check_length
from wordkin.query.matching.traits import Traits, traits
from wordkin.text.tokenizer import Token

MAX_QUERY_CHARACTERS = 10_000
MAX_QUERY_WORDS = 200  # different ones


class QueryTerm(Occurrence):
    weight: float = Field(description="The word's share of the query's weight.")
    function_word: bool = Field(description='Whether it says little, as "the" does.')


class Query(NamedTuple):
    text: str
    tokens: list[Token]
    terms: list[QueryTerm]
    traits: Traits
    weights: Array


def check_query(model: LoadedModel, query: str) -> None:
    check_length([query], MAX_QUERY_CHARACTERS, "A query")
    if (words := len({token.word for token in model.tokens(query)})) > MAX_QUERY_WORDS:
        raise LimitExceeded(
            f"A query may have {MAX_QUERY_WORDS} different words, not {words:,}. "
            "Shorten it; /compare takes longer texts."
        )


def read_query(word_ids: WordIds, query: str) -> Query:
    """A repeated word counts once, at its first place."""
    check_query(word_ids.model, query)
    tokens, first = word_ids.model.tokens(query), dict[str, Token]()
    for token in tokens:
        first.setdefault(token.word, token)
    words = traits(word_ids, word_ids.of_words(first))
    weights = words.weights()
    weights /= weights.sum() or 1
    rows = zip(first.values(), weights.round(6).tolist(), words.function_word.tolist(), strict=True)
    terms = [
        QueryTerm(**token._asdict(), weight=weight, function_word=function_word)
        for token, weight, function_word in rows
    ]
    return Query(query, tokens, terms, words, weights)
