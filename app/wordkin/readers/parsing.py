"""Parsing raw text, with the optional spaCy extra."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from wordkin.errors import InputError, import_extra
from wordkin.readers.conllu import ParsedWord
from wordkin.text.language import Language

# spaCy's English labels that have a plain Universal Dependencies twin.
_UNIVERSAL = {"dobj": "obj", "dative": "iobj", "nsubjpass": "nsubj:pass", "auxpass": "aux:pass"}
_LONGEST_PARSED = 10_000  # characters; spaCy's memory grows with a sentence's length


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
    units: Iterable[str], parser: str, language: Language, lemmas: bool
) -> Iterator[tuple[int, list[ParsedWord]]]:
    """Each sentence's words, with the number of the unit that it came from."""
    pieces = (
        (sentence[start : start + _LONGEST_PARSED], number)
        for number, unit in enumerate(units)
        for sentence in language.sentences(unit)
        for start in range(0, len(sentence), _LONGEST_PARSED)
    )
    for parsed, number in load_parser(parser).pipe(pieces, as_tuples=True, batch_size=128):
        yield number, [_word(token, lemmas) for token in parsed]


def _word(token: Any, lemmas: bool) -> ParsedWord:
    text = "" if token.is_punct else (lemmas and token.lemma_) or token.text
    head = 0 if token.head.i == token.i else token.head.i + 1
    return ParsedWord(text, head, _UNIVERSAL.get(token.dep_, token.dep_))
