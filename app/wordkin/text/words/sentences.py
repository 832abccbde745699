"""Sentence splitting, and parsing with the optional spaCy extra."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

import sentencex

from wordkin.errors import InputError, import_extra
from wordkin.text.files.conllu import ParsedWord

# spaCy's English labels that have a plain Universal Dependencies twin.
_UNIVERSAL = {"dobj": "obj", "dative": "iobj", "nsubjpass": "nsubj:pass", "auxpass": "aux:pass"}
_LONGEST_PARSED = 10_000  # characters; spaCy's memory grows with a sentence's length
# sentencex takes the space before a full stop for one byte, and cannot be handed a surrogate.
_UNFIT = re.compile(r"[^\S\x00-\x7f](?=\.)|[\ud800-\udfff]")


def split_sentences(text: str, language: str) -> list[str]:
    """They add up to `text`, whatever it holds."""
    try:
        found = sentencex.segment(language, text if text.isascii() else _UNFIT.sub(" ", text))
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # Rust's panic has no class to import
            raise
        return [text]
    return [text[start:end] for start, end in pairwise([0, *accumulate(map(len, found))])]


@cache
def load_parser(name: str) -> Any:
    spacy = import_extra("spacy", "spacy")
    try:
        return spacy.load(name, exclude=["ner"])
    except OSError as error:
        raise InputError(
            f"Raw text needs a parser, and spaCy has no model {name!r}. Install it "
            f"(python -m spacy download {name}), choose one with --parser, or give CoNLL-U."
        ) from error


def parse(
    units: Iterable[str], parser: str, language: str, lemmas: bool
) -> Iterator[tuple[int, list[ParsedWord]]]:
    """Each sentence's words, with the number of the unit that it came from."""
    pieces = (
        (sentence[start : start + _LONGEST_PARSED], number)
        for number, unit in enumerate(units)
        for sentence in split_sentences(unit, language)
        for start in range(0, len(sentence), _LONGEST_PARSED)
    )
    for parsed, number in load_parser(parser).pipe(pieces, as_tuples=True, batch_size=128):
        yield number, [_word(token, lemmas) for token in parsed]


def _word(token: Any, lemmas: bool) -> ParsedWord:
    text = "" if token.is_punct else (lemmas and token.lemma_) or token.text
    head = 0 if token.head.i == token.i else token.head.i + 1
    return ParsedWord(text, head, _UNIVERSAL.get(token.dep_, token.dep_))
