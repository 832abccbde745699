"""All that opening a model of an earlier format needs. It runs on load, and writes nothing.

A manifest is brought up to today's fields, so that no other code asks for a format's number.
"""

import re
import unicodedata
from typing import Any

import numpy as np

from wordkin.arrays import Array, Rows
from wordkin.presets import PRESETS
from wordkin.store.relations import Kind, Origin, Relations
from wordkin.text import normalizing, patterns
from wordkin.text.language import language_code
from wordkin.text.tokenizer import Tokenizer

Fields = dict[str, Any]

_RESPELLED = re.compile(f"[{''.join(normalizing.RESPELLINGS)}]")


class FirstTokenizer(Tokenizer):
    """Version 1 has one set of rules for all languages, and none for addresses or emoji."""

    def normalize(self, text: str) -> str:
        respelled = _RESPELLED.sub(lambda match: normalizing.RESPELLINGS[match[0]], text)
        text = unicodedata.normalize("NFKC", respelled)
        return text if self.keep_case else text.lower()

    def word_pattern(self) -> str:
        run, dot, suffix = patterns.RUN, patterns.LEADING_DOT, patterns.SUFFIX
        return rf"(?:{dot})?{run}(?:(?:{patterns.JOINER}){run})*+(?:{suffix})?"


def upgrade(manifest: Fields) -> Fields:
    """Changes the fields of manifest.json in place, and returns them."""
    if manifest["format_version"] < 2:
        _from_format_1(manifest)
    if manifest["format_version"] < 3:
        _from_format_2(manifest)
    # An update writes a new format, and keeps the tokenizer that its shards were made by.
    for holder in filter(None, (manifest, manifest.get("recipe"))):
        if holder["tokenizer"]["version"] == 1:
            holder["tokenizer"] = FirstTokenizer(**holder["tokenizer"])
    return manifest


def _from_format_1(manifest: Fields) -> None:
    manifest["exact_spellings"] = True
    if recipe := manifest.get("recipe"):
        recipe["selection"].setdefault("keep_addresses", True)
        if recipe["name"] == "default":
            answers = {"forms", "explain", "opposites", "store_weighted"}
            recipe |= PRESETS["default"].model_dump(include=answers)


def _from_format_2(manifest: Fields) -> None:
    if recipe := manifest.get("recipe"):
        manifest["merged_phrases"] = recipe["selection"]["phrases"]
        reading = recipe["reading"]
        reading.pop("version", None)
        reading["language"] = language_code(reading["language"])


def relations_from_opposites(
    indptr: Array, others: Array, joined: Array, negated: Array
) -> Relations:
    """Format 2 marked pairs by rule, and did not score them. Only a prefix shows an opposite."""
    return Relations(
        indptr=indptr,
        words=Rows(indptr, others, joined).per_cell(np.arange(len(indptr) - 1, dtype=np.int32)),
        others=others,
        kinds=np.where(negated, Kind.OPPOSITE, Kind.SIBLING).astype(np.uint8),
        confidences=np.full(len(others), 50, np.uint8),
        origins=np.full(len(others), Origin.SCORER, np.uint8),
        joined=joined,
        negated=negated,
    )
