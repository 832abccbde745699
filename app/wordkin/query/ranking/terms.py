"""A query as weighted terms, each with the forms in which a passage may have it."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Protocol

from rapidfuzz import process
from rapidfuzz.distance import OSA

from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.matching.text import check_length
from wordkin.query.matching.word_match import VARIANT, may_be_misspelt
from wordkin.query.ranking.thesaurus import near_words, synonyms_in
from wordkin.text.analysis import FUNCTION_WORD, Analyzer, Piece, Word, analyzer_of
from wordkin.text.forms import in_dictionary, index_key

MAX_QUERY_CHARACTERS = 10_000
_PART = 0.4  # the weight of the "wal" in max_wal_size, beside that of the whole
_REPEATS = 8  # BM25's k3: a word that a long query repeats counts nearly as many times
_MOST_GUESSES = 5  # words of one query that are completed or corrected, as that is slow
_MOST_FORMS = 20  # completions or corrections of one word
_SHORTEST_PREFIX = 3

Keys = tuple[str, ...]  # of tokens in a row


class Corpus(Protocol):
    """What a query needs to know of the texts that it will be scored against."""

    def idf(self, word: str, forms: Sequence[Keys]) -> float: ...

    def lacks(self, word: str, forms: Sequence[Keys]) -> bool: ...

    def keys_from(self, prefix: str) -> list[str]:
        """The commonest keys that begin so, if the corpus has an index of them."""

    @property
    def spellings(self) -> Sequence[str]:
        """Words that a typo or a beginning may stand for, in alphabetical order."""


@dataclass(slots=True)
class Term:
    word: str
    start: int  # of its first use in the query
    end: int
    forms: dict[Keys, float]  # with how well each matches; the word as it was typed matches 1
    uses: float = 0
    weight: float = 0  # its share of the query's
    function_word: bool = False
    unknown: bool = False  # the corpus has no form of it

    def add(self, keys: Keys, match: float) -> None:
        if keys:
            self.forms[keys] = max(match, self.forms.get(keys, 0))

    @property
    def variants(self) -> list[Keys]:
        return [keys for keys, match in self.forms.items() if match >= VARIANT]


class Query(NamedTuple):
    text: str
    terms: list[Term]  # those that count: function words only if there are no others
    function_words: list[Term]  # the rest


def read_query(
    model: LoadedModel, text: str, corpus: Corpus, *, neighbors: bool = False, digits: bool = False
) -> Query:
    """A word that the corpus lacks gets the model's nearest words as weak forms.

    With `neighbors` every word does, and with `digits` those with digits too.
    """
    check_length([text], MAX_QUERY_CHARACTERS, "A query")
    analyzer = analyzer_of(model.language)
    words, terms = analyzer.words(text), dict[str, Term]()
    of_words = [_term(analyzer, terms, word.whole) for word in words]
    for word, term in zip(words, of_words, strict=True):
        # A name counts more than its parts, and words with a hyphen more than their compound.
        is_name = not ("-" in term.word and term.word.replace("-", "").isalpha())
        term.uses += 1 if is_name else _PART
        _add_parts(analyzer, terms, word, term, _PART if is_name else 1)
    _add_joined(analyzer, text, words, of_words)
    counted = [term for term in terms.values() if not term.function_word] or list(terms.values())
    for term in counted:
        term.unknown = corpus.lacks(term.word, term.variants)
    _add_guesses(model, text, counted, corpus)
    for first, after, synonym, match in synonyms_in(model, [word.whole.word for word in words]):
        for term in of_words[first:after]:
            term.add(tuple(analyzer.sequence(synonym)), match)
    for term in counted:
        term.weight = corpus.idf(term.word, term.variants) * term.uses / (term.uses + _REPEATS)
        if neighbors or term.unknown:
            for keys, match in near_words(model, term.word, digits):
                term.add(keys, match)
    _finish(counted)
    return Query(text, counted, [term for term in terms.values() if not term.weight])


def _term(analyzer: Analyzer, terms: dict[str, Term], piece: Piece) -> Term:
    """Two forms of a word are one term."""
    if piece.key not in terms:
        is_function_word = piece.key.startswith(FUNCTION_WORD)
        term = Term(piece.word, piece.start, piece.end, {(piece.key,): VARIANT})
        term.function_word = is_function_word
        if not is_function_word and piece.word.isalpha():
            # "leaves" is indexed under one of its lemmas, and should find the other too.
            term.add((index_key(piece.word, analyzer.language.code, of_lemma=False),), VARIANT)
        terms[piece.key] = term
    return terms[piece.key]


def _add_parts(
    analyzer: Analyzer, terms: dict[str, Term], word: Word, whole: Term, uses: float
) -> None:
    """A compound is found with spaces between its parts too, and each part gains `uses`."""
    pieces = word.sequence if len(word.sequence) > 1 else word.subwords
    whole.add(tuple(piece.key for piece in pieces), VARIANT)
    for piece in pieces:
        if len(piece.word) > 1 and not piece.key.startswith(FUNCTION_WORD):
            _term(analyzer, terms, piece).uses += uses


def _add_joined(analyzer: Analyzer, text: str, words: list[Word], terms: list[Term]) -> None:
    """Two words also find one: "data base" database, and "log in" login; but not "a way" away."""
    for (first, one), (second, other) in pairwise(zip(words, terms, strict=True)):
        if text[first.whole.end : second.whole.start].isspace() and not one.function_word:
            key = analyzer.key(first.whole.word + second.whole.word)
            is_word = not key.startswith(FUNCTION_WORD) and not key.isdigit()
            if is_word and key not in (first.whole.key, second.whole.key):
                one.add((key,), VARIANT)
                other.add((key,), VARIANT)


def _add_guesses(model: LoadedModel, text: str, terms: list[Term], corpus: Corpus) -> None:
    """What a word that is nowhere to be found, or ends in a star, may stand for."""
    analyzer, code = analyzer_of(model.language), model.language.code
    starred = [term for term in terms if text.startswith("*", term.end)]
    unknown = [
        term
        for term in terms
        if term.unknown
        and term.word.isalpha()
        and (len(terms) == 1 or not in_dictionary(term.word, code))
    ]
    for term in (starred + unknown)[:_MOST_GUESSES]:
        guesses = list(_completions(analyzer, term.word, corpus))
        if term.unknown and may_be_misspelt(model, term.word):
            guesses += map(analyzer.key, _corrections(term.word, corpus))
        for key in guesses:
            term.add((key,), VARIANT)


def _completions(analyzer: Analyzer, prefix: str, corpus: Corpus) -> Iterator[str]:
    if len(prefix) >= _SHORTEST_PREFIX:
        # The index has stems, and "configurat" runs past the end of one.
        first = bisect_left(corpus.spellings, prefix)
        following = corpus.spellings[first : first + _MOST_FORMS]
        longer = (analyzer.key(word) for word in following if word.startswith(prefix))
        yield from corpus.keys_from(prefix) or longer


def _corrections(word: str, corpus: Corpus) -> list[str]:
    near = process.extract(
        word, corpus.spellings, scorer=OSA.distance, score_cutoff=1, limit=_MOST_FORMS
    )
    return [spelling for spelling, _, _ in near]


def _finish(terms: list[Term]) -> None:
    """A word of the query is no stand-in for another, or "tall" would find every "tower"."""
    asked = {keys for term in terms for keys in term.variants}
    total = sum(term.weight for term in terms)
    for term in terms:
        term.weight /= total
        term.forms = {
            keys: match
            for keys, match in term.forms.items()
            if match >= VARIANT or keys not in asked
        }
