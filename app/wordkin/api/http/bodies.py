"""Request bodies: measured on the event loop as they arrive, and parsed elsewhere."""

import asyncio
import codecs
import re
from collections.abc import AsyncIterator
from typing import NamedTuple

from pydantic_core import from_json
from starlette.requests import Request

from wordkin.api.problems import BodyTooLarge
from wordkin.api.settings import Settings, check_limit
from wordkin.errors import InputError, WordkinError

_PIECE = 2**14  # bytes measured at a turn of the event loop
# A parser holds the interpreter's lock, so up to these sizes it takes a few milliseconds.
_SMALL_BYTES, _SMALL_VALUES = 2**18, 2_000
# For each item that a request may have. An item is an object with a few lists and some fields.
_CONTAINERS_AN_ITEM, _FIELDS_AN_ITEM = 5, 25

_NOT_STRUCTURE = bytes(set(range(256)) - set(b"[]{},:"))
_BRACKET_OR_COMMAS = re.compile(rb"[][{}]|,+")
# An escaped backslash and a whole pair are matched only so as to step over them.
_HALF_A_PAIR = re.compile(
    rb"\\(?:\\|ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}|u(d[89a-f][\da-f]{2}))", re.IGNORECASE
)


class RawBody(NamedTuple):
    """It stays in pieces, since even one copy of a large body would hold up the event loop."""

    pieces: list[bytes]
    is_small: bool


async def read_body(request: Request, settings: Settings) -> RawBody:
    """Refuses a body that is too long, or that holds too many values to be worth parsing."""
    pieces, size, shape = [], 0, _Shape(settings.max_batch)
    arriving = _pieces_of(request, settings)
    async for piece in arriving:
        pieces.append(piece)
        size += len(piece)
        try:
            shape.add(piece)
        except WordkinError:
            pieces.clear()
            async for _ in arriving:  # many clients read no answer until they have sent everything
                pass
            raise
    if not size and "upgrade" in request.headers:
        raise InputError(
            "No body came with this offer to upgrade the protocol. Plain uvicorn loses such a "
            "body: use `wordkin serve`, or have the client speak HTTP/1.1."
        )
    return RawBody(pieces, size <= _SMALL_BYTES and shape.values <= _SMALL_VALUES)


async def _pieces_of(request: Request, settings: Settings) -> AsyncIterator[bytes]:
    declared, size = request.headers.get("content-length", ""), 0
    _check_size(int(declared) if declared.isdecimal() else 0, settings)
    async for chunk in request.stream():
        size += len(chunk)
        _check_size(size, settings)
        for start in range(0, len(chunk), _PIECE):
            if size > _PIECE:
                await asyncio.sleep(0)
            yield chunk[start : start + _PIECE]


def checked_json(pieces: list[bytes]) -> bytes:
    """FastAPI's own parser lets NaN through, and lone surrogates, which no answer can hold."""
    body = _with_whole_characters(b"".join(pieces).removeprefix(codecs.BOM_UTF8))
    try:
        from_json(body, allow_inf_nan=False)
    except ValueError as error:
        raise InputError(
            f"The body must be JSON in UTF-8, with finite numbers, and is not: {error}."
        ) from None
    return body


def stop_at_first_fault(schema: object) -> None:
    """In each list and mapping of a pydantic schema: a complaint is far larger than its item."""
    if isinstance(schema, dict):
        if schema.get("type") in ("list", "dict"):
            schema["fail_fast"] = True
        schema = list(schema.values())
    if isinstance(schema, list):
        for inner in schema:
            stop_at_first_fault(inner)


def _with_whole_characters(body: bytes) -> bytes:
    """Half an emoji, as JavaScript's slicing leaves it, becomes U+FFFD, so offsets still hold."""
    mended = None
    for found in _HALF_A_PAIR.finditer(body):
        if found[1]:
            mended = mended or bytearray(body)
            mended[found.start(1) : found.end(1)] = b"fffd"
    return bytes(mended or body)


def _check_size(size: int, settings: Settings) -> None:
    if size > settings.max_body:
        raise BodyTooLarge(
            f"The body is larger than this server's limit of {settings.max_body:,} bytes. "
            "Send less at a time, or raise WORDKIN_MAX_BODY."
        )


class _Shape:
    """Counts the values in JSON without making them: as objects they take up to 30 times the room.

    What is too small to do harm is left to the route, whose refusal is more exact.
    """

    def __init__(self, max_batch: int) -> None:
        self.values = 0
        self._max_batch, self._most = max_batch, max(max_batch, _SMALL_VALUES)
        self._containers = self._fields = 0
        self._lengths = [1]  # of the lists and objects that are open, the innermost last
        self._in_string, self._backslash = False, b""

    def add(self, piece: bytes) -> None:
        structure = self._outside_strings(piece).translate(None, _NOT_STRUCTURE)
        opened = structure.count(b"[") + structure.count(b"{")
        self.values += opened + structure.count(b",")
        self._containers += opened
        self._fields += structure.count(b":")
        self._follow(structure.replace(b":", b""))
        for count, an_item, what in [
            (self._containers, _CONTAINERS_AN_ITEM, "The body's lists and objects are at least"),
            (self._fields, _FIELDS_AN_ITEM, "The body's fields are at least"),
        ]:
            check_limit(count, self._most * an_item, what, "max_batch")

    def _outside_strings(self, piece: bytes) -> bytes:
        piece = (self._backslash + piece).replace(b"\\\\", b"").replace(b'\\"', b"")
        self._backslash = b"\\" if piece.endswith(b"\\") else b""
        between_quotes = piece.split(b'"')
        outside = b"".join(between_quotes[self._in_string :: 2])
        self._in_string ^= len(between_quotes) % 2 == 0
        return outside

    def _follow(self, structure: bytes) -> None:
        lengths = self._lengths
        for mark in _BRACKET_OR_COMMAS.findall(structure):
            if mark in b"[{":
                lengths.append(1)
            elif mark not in b"]}":
                lengths[-1] += len(mark)
                if lengths[-1] > self._most:
                    what = "The number of items is at least"
                    check_limit(lengths[-1], self._max_batch, what, "max_batch")
            elif len(lengths) > 1:
                lengths.pop()
            else:
                raise InputError("The body must be JSON, and closes a bracket that is not open.")
