"""The words that --stop-words names: a language's list, or a user's file."""

import ast
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from wordkin.errors import InputError
from wordkin.readers.sources import read_text
from wordkin.text import patterns, stop_words
from wordkin.text.language import language_code
from wordkin.text.tokenizer import Tokenizer

_LANGUAGE = re.compile(r"[A-Za-z]+(?:[-_][A-Za-z]{2})?")
_COMMENT = re.compile(r"(?m)(^[ \t]*[#|]|\s[#|]\s).*")  # Snowball's lists comment with a bar
_WORD = re.compile(r'[^\s,;|"“”\[\]]+')
_IN_SINGLE_QUOTES = re.compile(r"^['‘](.+)['’]$")
_IN_BRACKETS = re.compile(r"(?s)^[({](\w.*)[)}]$")
# Brackets before a quoted word, as in `frozenset({'a`, or an assignment.
_OPENS_AS_CODE = re.compile(r"""\s*(?:(?:\w*[(\[{]\s*)+u?['"‘“]\S|\w[\w:\[\] ]*= *\S)""")


def names_a_list(choice: str, folder: Path = Path()) -> bool:
    """Whether it is "none" or a language. A file that is called "de" is still read as a file."""
    if choice.lower() in ("none", "english"):
        return True
    is_language = _LANGUAGE.fullmatch(choice) and stop_words.has_list(language_code(choice))
    return bool(is_language) and not (folder / choice).is_file()


def chosen_stop_words(choice: str | Path, encoding: str) -> list[str]:
    if isinstance(choice, Path) or not names_a_list(choice):
        return read_stop_words(Path(choice), encoding)
    words = () if choice.lower() == "none" else stop_words.of_language(language_code(choice))
    # Where case is kept, a sentence's first word must go too.
    return [form for word in words for form in (word, word.capitalize())]


def token_spellings(entries: Iterable[str], tokenizer: Tokenizer) -> set[str]:
    """In a text, a list's "e.g." is the token "e.g", and its French "qu" is "qu'"."""
    elided = patterns.ELIDED.get(tokenizer.language, ())
    return {
        " ".join(tokenizer.words(entry)) if entry.endswith(".") else f"{entry}'"
        for entry in entries
        if entry.endswith(".") or entry.lower() in elided
    }


def read_stop_words(path: Path, encoding: str | None = None) -> list[str]:
    """Words between spaces, commas, semicolons or line ends, or a list as Python or JSON has it."""
    text = read_text(path, encoding or "utf-8")
    uncommented = _COMMENT.sub("", text)
    if _OPENS_AS_CODE.match(uncommented):
        words = _from_code(text, path)
    else:
        listed = _IN_BRACKETS.sub(r"\1", uncommented.strip())
        words = [_IN_SINGLE_QUOTES.sub(r"\1", word) for word in _WORD.findall(listed)]
    if not words:
        raise InputError(f"{path} holds no stop words. To drop none, use --stop-words none.")
    return words


def _from_code(text: str, path: Path) -> list[str]:
    """A word processor may have curled the quotes, and JSON spells an emoji as two escapes."""
    for source in (text, re.sub("[“”]", '"', re.sub(r"‘|’(?!\w)", "'", text))):
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            words = _strings(ast.parse(source.strip()))
            return [word.encode("utf-16", "surrogatepass").decode("utf-16") for word in words]
    raise InputError(
        f"{path} looks like Python or JSON, but is not one list, set or tuple of quoted words. "
        "Save it with one word on each line."
    )


def _strings(node: ast.AST) -> list[str]:
    match node:
        case (
            ast.Module(body=[ast.Expr(inner) | ast.Assign(value=inner)])
            | ast.Module(body=[ast.AnnAssign(value=ast.expr() as inner)])
            | ast.Call(ast.Name("set" | "frozenset" | "list" | "tuple"), [inner])
        ):
            return _strings(inner)
        case ast.List(items) | ast.Set(items) | ast.Tuple(items):
            return [word for item in items for word in _strings(item)]
        case ast.Constant(str(words)):
            return words.split()
    raise ValueError("not a collection of strings")
