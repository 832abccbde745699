"""Filters on metadata and ids, as ranges of terms in the text index.

A term is a field's name, a value's type and the value, in bytes that sort as the values do.
"""

import hashlib
import math
import struct
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from wordkin.errors import InputError

Filter = Mapping[str, Any]

_MOST_FIELDS, _MOST_VALUES = 50, 2000
_COMPARED = 1024  # bytes of a string; the rest counts for equality alone, through its hash
_OPERATORS = ("gt", "gte", "lt", "lte", "prefix")
_FORMS = (
    'Give a value, a list of values, a range such as {"gte": 2020, "lt": 2025}, '
    'or {"prefix": "guides/"}.'
)


class Between(NamedTuple):
    """The terms from `first` up to, and without, `stop`."""

    first: str
    stop: str


Condition = list[str] | Between  # any of these terms, or any in the range


def filter_terms(id: str, metadata: dict[str, Any]) -> Iterator[str]:
    """Nested names are joined by dots, and each item of a list counts. `id` is the document's."""
    for name, value in (metadata | {"id": id}).items():
        yield from _terms(name, value)


def conditions(filter: Filter) -> list[Condition]:
    """A document must meet them all."""
    if not isinstance(filter, Mapping) or len(filter) > _MOST_FIELDS:
        raise InputError(f"filter must be an object of up to {_MOST_FIELDS} fields. {_FORMS}")
    return [_condition(str(name), asked) for name, asked in filter.items()]


def id_term(id: str) -> str:
    return _term("id", id).hex()


def _terms(name: str, value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        for inner, one in value.items():
            yield from _terms(f"{name}.{inner}", one)
    elif isinstance(value, list):
        for one in value:
            yield from _terms(name, one)
    else:
        yield _term(name, value).hex()


def _condition(name: str, asked: Any) -> Condition:
    if isinstance(asked, Mapping):
        return _range(name, asked)
    values = asked if isinstance(asked, list | tuple | set) else [asked]
    if len(values) > _MOST_VALUES:
        raise InputError(f"filter.{name:.60} lists more than {_MOST_VALUES:,} values.")
    if name == "id":  # records' ids are often sent as numbers
        values = [str(value) if type(value) is int else value for value in values]
    return [_term(name, value).hex() for value in values]


def _range(name: str, bounds: Mapping[str, Any]) -> Between:
    if not bounds or not set(bounds) <= set(_OPERATORS):
        raise InputError(
            f"filter.{name:.60} takes the operators {', '.join(_OPERATORS)}. {_FORMS} "
            f'A nested field is named with a dot: "{name:.60}.inner".'
        )
    kinds = {_value(name, bound)[:1] for bound in bounds.values()}
    if kinds != {b"s"} and (kinds != {b"n"} or "prefix" in bounds):
        raise InputError(
            f"The bounds of filter.{name:.60} must be all numbers or all strings, "
            "and a prefix is a string."
        )
    whole = _name(name) + kinds.pop()
    firsts, stops = [whole], [whole + b"\xff\xff"]
    for operator, bound in bounds.items():
        if isinstance(bound, str) and len(bound.encode(errors="replace")) > _COMPARED:
            raise InputError(f"filter.{name:.60}.{operator} is longer than {_COMPARED:,} bytes.")
        term = _term(name, bound)
        if operator in ("gt", "gte", "prefix"):
            firsts.append(term + b"\0" if operator == "gt" else term)
        if operator in ("lt", "lte", "prefix"):
            stops.append(term + {"lt": b"", "lte": b"\0", "prefix": b"\xff"}[operator])
    return Between(max(firsts).hex(), min(stops).hex())


def _term(name: str, value: Any) -> bytes:
    return _name(name) + _value(name, value)


def _name(name: str) -> bytes:
    return hashlib.sha256(name.encode(errors="replace")).digest()[:12]


def _value(name: str, value: Any) -> bytes:
    if isinstance(value, str):
        raw = value.encode(errors="replace")
        rest = hashlib.sha256(raw).hexdigest().encode() if len(raw) > _COMPARED else b""
        return b"s" + raw[:_COMPARED] + rest
    if value is None or isinstance(value, bool):
        return b"c" + str(value).encode()
    if isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return b"n" + _sortable(value)
    raise InputError(f"filter.{name:.60} cannot be compared with {value!r:.60}. {_FORMS}")


def _sortable(number: int | float) -> bytes:
    """The nearest float, and then what it misses of a large integer: 64-bit ids stay apart."""
    nearest = float(max(min(number, 1e308), -1e308)) + 0.0  # adding 0.0 turns -0.0 into 0.0
    (bits,) = struct.unpack(">Q", struct.pack(">d", nearest))
    bits ^= 2**64 - 1 if nearest < 0 else 2**63
    missed = max(min(int(number) - int(nearest), 2**127 - 1), -(2**127))
    return int(bits).to_bytes(8) + (missed + 2**127).to_bytes(16)
