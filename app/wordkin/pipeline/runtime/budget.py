"""Fitting a build into `--memory`.

Shards and blocks have fixed sizes, so a budget changes only how many are worked on at once and
how long mapped pages are kept. It never changes the result.
"""

import math

from joblib import cpu_count
from pydantic import ByteSize, TypeAdapter, ValidationError

from wordkin.errors import InputError

_INTERPRETER = 450e6  # Python, the compiled kernels and the libraries
_PER_WORKER = 300e6  # one shard or block and its temporaries
_PER_WORD = 2600  # names, the neighbour table, and its pairs' relations
_PER_WORD_AND_WORKER = 1800  # its panels and pairs, which outgrow a block when words are many
# A small corpus's substitutes grow with its text. A large one holds a stretch of it instead.
_PER_TOKEN, _MOST_FOR_TEXT = 100, 650e6
_VECTOR_COPIES = 3


def parse_size(size: int | str | None) -> int | None:
    try:
        return None if size is None else int(TypeAdapter(ByteSize).validate_python(size))
    except ValidationError:
        raise InputError(f"--memory {size} is no size. Write it as 1.5GB or 900MB.") from None


def affordable_workers(
    memory: int | None,
    wanted: int | None,
    words: int = 0,
    dim: int = 0,
    updating: bool = False,
    reserved: float = 0,
    tokens: int = 0,
) -> int:
    """Asked at the start, and again once the words are known. The least budget pays for one.

    `reserved` is what else the build holds throughout, such as a prior's encoder.
    """
    if wanted is not None and wanted < 1:
        raise InputError("--workers must be at least 1.")
    workers = wanted or int(cpu_count())  # joblib's count follows the container's limits
    if memory is None:
        return workers
    vectors = 4 * words * dim * (_VECTOR_COPIES + updating)  # the old U is one more
    for_words, for_text = vectors + _PER_WORD * words, min(_PER_TOKEN * tokens, _MOST_FOR_TEXT)
    least = _INTERPRETER + reserved + max(_PER_WORKER, for_words, for_text)
    if memory < least:
        subject, otherwise = "any build", ", and more for many words"
        if for_text > for_words:
            subject, otherwise = f"{tokens:,} tokens", ""
        elif words:
            subject = f"{words:,} words at {dim} dimensions"
            otherwise = ", or lower --max-vocab or --dim"
        raise InputError(
            f"--memory is too small for {subject}. "
            f"Give at least --memory {math.ceil(least / 1e7) * 10}MB{otherwise}."
        )
    return min(workers, 1 + int((memory - least) // max(_PER_WORKER, _PER_WORD_AND_WORKER * words)))
