"""Writing a model's vectors in the formats that other programs load."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal

import numpy as np

from wordkin.arrays import Array, spans
from wordkin.errors import InputError
from wordkin.store.output import STDOUT, whole_file
from wordkin.store.parts import Vectors
from wordkin.text.printable import printable

VectorFormat = Literal["word2vec", "word2vec-binary", "glove", "npy"]

# These formats end a word at a space. An underscore could not be told from the one in user_id.
NO_BREAK_SPACE = "\u00a0"
_SPACE = re.compile(r"\s", re.ASCII)
_BLOCK = 1024


def write_vectors(
    words: Sequence[str],
    vectors: Vectors,
    output: Path,
    format: VectorFormat,
    *,
    normalize: bool = False,
    phrase_joiner: str = NO_BREAK_SPACE,
) -> list[str]:
    """Returns the words left out, as a more frequent one is written the same way."""
    blocks = (
        vectors.unit[span] if normalize else vectors.unit[span] * vectors.lengths[span, None]
        for span in spans(len(words), _BLOCK)
    )
    rows = (row.astype("<f4") for block in blocks for row in block)
    dim = vectors.unit.shape[1]
    if format == "npy":
        _write_npy(words, rows, dim, output)
        return []
    keys, numbers = _keys(words, phrase_joiner), b" ".join([b"%.8g"] * dim)
    with whole_file(output) as file:
        if format != "glove":
            file.write(b"%d %d\n" % (len(keys) - keys.count(None), dim))
        for key, row in zip(keys, rows, strict=True):
            if key is None:
                continue
            values = row.tobytes() if format == "word2vec-binary" else numbers % tuple(row.tolist())
            file.write(b"%b %b\n" % (key.encode(), values))
    return [word for word, key in zip(words, keys, strict=True) if key is None]


def write_lines(lines: Iterable[str], output: Path) -> None:
    with whole_file(output) as file:
        file.writelines(f"{line}\n".encode() for line in lines)


def word_list_of(npy: Path) -> Path:
    """Where the words of an exported array go, one a line, in the order of its rows."""
    return npy.with_name(f"{npy.stem}.words.txt")


def check_joiner(joiner: str) -> None:
    if not joiner or _SPACE.search(joiner) or not joiner.replace(NO_BREAK_SPACE, "").isprintable():
        raise InputError("--phrase-joiner stands in for a space: give a mark such as _.")


def _keys(words: Sequence[str], joiner: str) -> list[str | None]:
    """None for a word whose key an earlier word has taken."""
    check_joiner(joiner)
    keys, first = [printable(joiner.join(_SPACE.split(word))) for word in words], dict[str, int]()
    return [key if first.setdefault(key, at) == at else None for at, key in enumerate(keys)]


def _write_npy(words: Sequence[str], rows: Iterator[Array], dim: int, output: Path) -> None:
    if output == STDOUT or not output.name:
        raise InputError("--format npy writes two files, so --output must be a file's name.")
    header = {"descr": "<f4", "fortran_order": False, "shape": (len(words), dim)}
    with whole_file(word_list_of(output)) as word_list:
        word_list.writelines(f"{printable(word)}\n".encode() for word in words)
        word_list.flush()  # if the disk is full, fail before the array replaces an older one
        with whole_file(output) as file:
            np.lib.format.write_array_header_1_0(file, header)
            file.writelines(row.tobytes() for row in rows)
