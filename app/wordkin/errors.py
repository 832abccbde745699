"""Failures that a user can act on. A message says what happened and what to do about it."""

from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from pydantic import ValidationError


class WordkinError(Exception):
    """The base of every expected failure. `code` is stable; messages are not."""

    code = "error"


class InputError(WordkinError):
    """A file, an option or an argument is wrong."""

    code = "invalid_input"


class NothingToRead(InputError):
    """A folder holds no file of a format that is read."""


class PriorUnavailable(InputError):
    """The encoder that `--prior` names could not be downloaded."""


class LimitExceeded(WordkinError):
    code = "limit_exceeded"


class Unanswerable(WordkinError):
    """This model cannot answer the question; another recipe or option can."""

    code = "unanswerable"


class UnknownWord(WordkinError):
    code = "unknown_word"

    def __init__(self, word: str, suggestions: Sequence[str] = (), remedy: str = "") -> None:
        super().__init__(word, suggestions, remedy)
        self.remedy = remedy
        self.word = word
        self.suggestions = list(suggestions)

    def __str__(self) -> str:
        advice = (
            self.remedy or "Check its spelling, or build with more text or a lower --min-count."
        )
        if self.suggestions:
            advice = f"Did you mean {', '.join(self.suggestions)}? {self.remedy}".rstrip()
        return f"{self.word!r} is not in this model's vocabulary. {advice}"


class UnknownDocument(WordkinError):
    code = "unknown_document"


class UnknownModel(WordkinError):
    code = "unknown_model"


class DamagedModel(WordkinError):
    """A version is incomplete, corrupt, or written in a newer format."""

    code = "damaged_model"


class ReadOnly(WordkinError):
    """A write to a models folder that this process cannot change."""

    code = "read_only"


class StorageFailed(WordkinError):
    """The disk refused, most often as it is full."""

    code = "storage_failed"


def describe(error: ValidationError) -> str:
    """pydantic's complaints on one line, each with the setting that it is about."""
    complaints = []
    for problem in error.errors():
        setting = ".".join(map(str, problem["loc"]))
        message = problem["msg"].removeprefix("Value error, ")
        complaints.append(f"{setting}: {message}" if setting else message)
    return "; ".join(complaints)


def import_extra(module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(
            f"This needs {module}, from wordkin's {extra} extra. "
            f'In a checkout, run: pip install ".[{extra}]"'
        ) from error
