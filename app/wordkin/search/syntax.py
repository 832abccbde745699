"""A query's operators: "a phrase" and -word. In a pasted message or command they are plain text."""

import re
from collections.abc import Callable
from typing import NamedTuple

from wordkin.text.analysis import FUNCTION_WORD, Analyzer

_OPERATOR = re.compile(
    r"""(?<![^\s(])(?P<minus>-(?=["“„«]))?["“„«](?P<phrase>[^"“”„«»]*)["”“»](?![^\W_])
      | (?<!\S)-(?P<word>[^\W\d_][^\s"“”=?]+)(?!\S)""",
    re.VERBOSE,
)
_PASTED = re.compile(r"\S:\s|\S\s*\n\s*\S|(?<!\S)--\w|(?<!\S)-\w(?!\S)")
_LONGEST_STRICT_PHRASE = 4  # words; a longer one is more likely a message in quotation marks
_MOST_OPERATORS = 12


class Parsed(NamedTuple):
    text: str  # without what is excluded, at the same offsets
    phrases: list[list[str]]  # the keys of each
    excluded: list[list[str]]
    strict: bool  # no answer is the right one, if the operators leave none


def parse(analyzer: Analyzer, query: str, is_flag: Callable[[str], bool]) -> Parsed:
    """`is_flag` says whether the documents write a word with a hyphen before it, as in `ls -la`."""
    operators, rest = list(_OPERATOR.finditer(query)), _OPERATOR.sub(" ", query)
    if not 0 < len(operators) <= _MOST_OPERATORS or _PASTED.search(rest):
        return Parsed(query, [], [], False)
    plain = analyzer.sequence(rest)
    is_sentence = "?" in rest or any(key.startswith(FUNCTION_WORD) for key in plain)
    text, phrases, excluded = query, [], []
    for found in operators:
        if not (keys := analyzer.sequence(found["word"] or found["phrase"])):
            continue
        if found["minus"] or (found["word"] and not is_flag(found["word"])):
            excluded.append(keys)
            text = text[: found.start()] + " " * len(found[0]) + text[found.end() :]
        elif found["phrase"] and (len(found["phrase"].split()) > 1 or not is_sentence):
            phrases.append(keys)  # in a sentence, one quoted word is a name: role "bob" is locked
    if not analyzer.sequence(text):
        return Parsed(query, [], [], False)
    is_short = all(len(keys) <= _LONGEST_STRICT_PHRASE for keys in phrases)
    return Parsed(text, phrases, excluded, is_short and not (plain if phrases else is_sentence))
