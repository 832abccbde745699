"""Records in Parquet, with the optional pyarrow extra."""

from collections.abc import Iterable, Iterator
from typing import Any
from uuid import UUID

from wordkin.errors import InputError, import_extra
from wordkin.readers.records.fields import Fields, Record
from wordkin.readers.sources import Source, display, open_binary, seekable


def parquet_records(source: Source, fields: Fields) -> Iterator[Record]:
    name = display(source.location)
    try:
        arrow, parquet = (import_extra(m, "parquet") for m in ("pyarrow", "pyarrow.parquet"))
    except InputError as error:
        raise InputError(f"{name} is a Parquet file. {error}") from error
    with open_binary(source.location, source.content) as stream, seekable(stream) as file:
        try:
            table = parquet.ParquetFile(file, pre_buffer=False, buffer_size=2**20)
            leaves = list(_leaves(table.schema_arrow))
            fields = fields.in_table([leaf.name for leaf in leaves], name)
            wanted = [
                leaf.name
                for leaf in leaves
                if leaf.name in fields.names or (fields.metadata and not _is_vector(leaf.type))
            ]
            batches = table.iter_batches(256, columns=wanted, use_threads=False)
            for number, row in enumerate((row for batch in batches for row in _rows(batch)), 1):
                yield fields.read(row, f"{name}, row {number}")
        except arrow.ArrowException as error:
            raise InputError(f"{name} is damaged, or is not a Parquet file ({error}).") from error


def _leaves(columns: Iterable[Any]) -> Iterator[Any]:
    """The columns, with those inside a struct named as body.text."""
    for column in columns:
        yield from _leaves(column.flatten()) if str(column.type).startswith("struct") else [column]


def _is_vector(type: Any) -> bool:
    """A column of embeddings would outweigh the text, and is no metadata."""
    return "list" in str(type) and str(type.value_type) in ("halffloat", "float", "double")


def _rows(batch: Any) -> Iterator[dict[str, Any]]:
    names = batch.schema.names
    for row in zip(*map(_values, batch.columns), strict=True):
        yield dict(zip(names, row, strict=True))


def _values(column: Any) -> list[Any]:
    try:
        values: list[Any] = column.to_pylist()
    except (ValueError, OverflowError):  # a time with nanoseconds, or beyond Python's years
        values = column.cast("string").to_pylist()
    if str(column.type) == "fixed_size_binary[16]":  # as UUIDs are stored
        return [value and UUID(bytes=value) for value in values]
    return values
