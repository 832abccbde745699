"""Telling names from code, such as `column_name`, `tupdesc` and `PyObject`, from words."""

import re
from collections.abc import Sequence

import numpy as np

from wordkin.arrays import Array
from wordkin.pipeline.terms.usage import Usage

_COMMON = 3e-7  # a word with this share of general language is one, however it is written
_MOSTLY = 0.5
# An underscore, a dot between parts, or a word with a number stuck on. H2O and e.g. are neither.
_SHAPED_AS_CODE = re.compile(r"_|\w\w\.[^\W\d]|[^\W\d]\.\w\w|^\.|[^\W\d]{3}\d")


def find_identifiers(words: Sequence[str], usage: Usage, general: Array) -> Array:
    """For each word, whether it is one: uncommon in general, and shaped or used as code is."""
    used_as_code = (usage.code_shares >= _MOSTLY) | (usage.camel_case_shares >= _MOSTLY)
    shaped = [not word.isalpha() and _SHAPED_AS_CODE.search(word) is not None for word in words]
    return np.asarray((used_as_code | shaped) & (general < _COMMON))
