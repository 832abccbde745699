"""What a search looks for: each word of a query, with its forms in the kept documents."""

from collections import Counter
from collections.abc import Iterable
from itertools import compress
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.formulas.retrieval import bm25_idf, log_tfidf
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.matching.compounds import runs, spells, telling_parts
from wordkin.query.matching.text import WordIds
from wordkin.query.matching.traits import traits
from wordkin.query.matching.word_match import (
    VARIANT,
    acceptable,
    form_variants,
    match_table,
    may_be_misspelt,
)
from wordkin.store.search_index import SearchIndex

# Set on Cranfield, and checked on the Python FAQ and the PostgreSQL manual.
_OTHER_FORM = 0.7  # of an occurrence of the word as it was typed
_RUN_OF_WORDS = 0.25  # "part time" as one term, since its words count too
_PART_OF_NAME = 0.3  # the "wal" of max_wal_size, if that is found; set on the manual
_STAND_INS = 5  # related words that are looked for where no document has the word itself
_TELLING_WORDS = 30  # that stand for a document
_READ_OF_DOCUMENT = 100_000  # characters


class Term(NamedTuple):
    word: str
    forms: dict[str, float]  # words of the documents, and how well each matches
    passages: Array  # that hold any of them, ascending
    counts: Array  # in each of those
    strength: float  # 1 for a word of the query that is found
    topic_row: int


def query_terms(model: LoadedModel, index: SearchIndex, query: str) -> list[Term]:
    """Those that some document has. Function words count only where they are all there is."""
    tokens, language = model.tokenizer.tokens(query), model.language
    typed = list(dict.fromkeys(token.word for token in tokens))
    words = [word for word in typed if not language.is_function_word(word)] or typed
    terms = [_found(model, index, word) or _replaced(model, index, word) for word in words]
    parts = {
        part: _PART_OF_NAME if whole and not word.replace("-", "").isalpha() else 1
        for word, whole in zip(words, terms, strict=True)
        for part in telling_parts(language, word)
        if part not in words
    }
    terms += [_found(model, index, part, strength) for part, strength in parts.items()]
    terms += [_joined(model, index, run) for run in runs(query, tokens)]
    return [term for term in terms if term]


def document_terms(model: LoadedModel, index: SearchIndex, text: str) -> list[Term]:
    """The words with the highest tf-idf, of those that other passages have too."""
    counts = Counter(model.tokenizer.words(text[:_READ_OF_DOCUMENT]))
    telling, passages = {}, len(index.passage_documents)
    for word, number in _held(index, counts).items():
        holding = len(index.postings(number)[0])
        if holding > 1 and not model.language.is_function_word(word):
            telling[word] = log_tfidf(np.array(counts[word]), bm25_idf(holding, passages)).item()
    best = sorted(telling, key=telling.__getitem__, reverse=True)[:_TELLING_WORDS]
    terms = (_found(model, index, word, float(np.log2(1 + counts[word]))) for word in best)
    return [term for term in terms if term]


def _found(model: LoadedModel, index: SearchIndex, word: str, strength: float = 1) -> Term | None:
    others = _possible_forms(model, index, word)
    variants = compress(others, form_variants(model, [word], list(others))[0])
    forms = {other: 1 if other == word else VARIANT for other in variants}
    return _term(index, word, forms, others, strength)


def _joined(model: LoadedModel, index: SearchIndex, run: str) -> Term | None:
    """Words with spaces, where a document writes them as one. Only plain pairs are inflected."""
    language, words = model.language, run.split()
    if len(words) == 2 and not any(map(language.is_function_word, words)):
        others = _possible_forms(model, index, run)
    else:
        others = _possible_spellings(index, run)
    spelt = {other: VARIANT for other in others if spells(language, run, other)}
    return _term(index, run, spelt, others, _RUN_OF_WORDS)


def _replaced(model: LoadedModel, index: SearchIndex, word: str) -> Term | None:
    """For a word that no document has: what it is a slip for, or words that are used alike."""
    neighbors, known = model.stored.neighbors, model.ids.get(word)
    if may_be_misspelt(model, word):
        candidates = model.suggestions(word)
    elif neighbors is not None and known is not None:
        candidates = [model.entries[other] for other in neighbors.ids[known] if other >= 0]
    else:
        return None
    numbers = _held(index, candidates)
    word_ids = WordIds(model)
    asked, held = (
        traits(word_ids, word_ids.of_words([word])),
        traits(word_ids, word_ids.of_words(numbers)),
    )
    table = match_table(model, asked, held, digits=False)
    places = np.flatnonzero(acceptable(model, asked, held, table))[:_STAND_INS].tolist()
    forms = {held.spellings[place]: table.item(place) for place in places}
    return _term(index, word, forms, numbers, max(forms.values(), default=0) ** 0.5)


def _possible_forms(model: LoadedModel, index: SearchIndex, word: str) -> dict[str, int]:
    return {index.spelling(other): other for other in index.possible_forms(model.language, word)}


def _possible_spellings(index: SearchIndex, word: str) -> dict[str, int]:
    return {index.spelling(other): other for other in index.possible_spellings(word)}


def _held(index: SearchIndex, words: Iterable[str]) -> dict[str, int]:
    """The index's numbers for those of the words that it has."""
    found = ((word, _possible_spellings(index, word).get(word)) for word in words)
    return {word: number for word, number in found if number is not None}


def _term(
    index: SearchIndex, word: str, forms: dict[str, float], numbers: dict[str, int], strength: float
) -> Term | None:
    if not forms:
        return None
    postings = {form: index.postings(numbers[form]) for form in forms}
    passages = np.concatenate([holding for holding, _ in postings.values()])
    counts = np.concatenate(
        [
            own * np.float32(1 if form == word else _OTHER_FORM)
            for form, (_, own) in postings.items()
        ]
    )
    order = np.argsort(passages, kind="stable")
    topic_row = index.topic_row(map(numbers.__getitem__, forms))
    return Term(word, forms, *summed(passages[order], counts[order]), strength, topic_row)


def summed(ascending: Array, values: Array) -> tuple[Array, Array]:
    """The different numbers, and the sum of each one's values."""
    firsts = np.flatnonzero(np.diff(ascending, prepend=-1) > 0)
    return ascending[firsts], np.add.reduceat(values, firsts)
