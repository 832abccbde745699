"""Publishing vectors that were made elsewhere, as a model without counts."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import InputError
from wordkin.pipeline.index.indexing import store_vectors
from wordkin.pipeline.runtime import budget
from wordkin.pipeline.runtime.resources import Resources, prepared_build
from wordkin.store import publishing
from wordkin.store.manifest import Summary
from wordkin.text.language import language_code, language_warnings
from wordkin.text.tokenizer import Tokenizer

_CASED_SHARE = 0.01  # a lower-cased vocabulary may still hold a few marks such as <UNK>


def import_vectors(
    words: Sequence[str], vectors: Array, name: str, resources: Resources, language: str = "en"
) -> Path:
    """Returns the published version's folder.

    `words` are distinct, the most frequent first. To spare a copy, writable float32 `vectors`
    are scaled to unit rows in place.
    """
    vectors = np.require(vectors, np.float32, ["C_CONTIGUOUS", "WRITEABLE", "ALIGNED"])
    if vectors.ndim != 2 or len(vectors) != len(words) or len(set(words)) != len(words):
        raise InputError("An import needs distinct words, and one row of numbers for each.")
    if not (vectors.any() and np.isfinite([vectors.min(), vectors.max()]).all()):
        raise InputError("An import needs finite numbers, and a vector that is not zero.")
    workers = budget.affordable_workers(resources.memory, resources.workers, *vectors.shape)
    progress, code = resources.progress, language_code(language)
    tokenizer = Tokenizer(keep_case=is_cased(words), language=code)
    for warning in language_warnings(code):
        progress.warn(warning)
    with prepared_build(name, resources) as (runner, writer):
        with progress.stage("index"):
            writer.vocabulary(words, None, None)
            store_vectors(runner.narrowed(workers), writer, vectors)
        summary = Summary(
            tokenizer=tokenizer,
            words=len(words),
            dim=vectors.shape[1],
            timings=progress.timings,
            warnings=progress.warnings,
        )
        with progress.stage("publish"):
            writer.finish(summary)
            return publishing.publish(writer.folder, publishing.new_version())


def is_cased(words: Sequence[str]) -> bool:
    """Whether the vectors' maker kept case, so that queries must keep it too."""
    return sum(word != word.lower() for word in words) > _CASED_SHARE * len(words)
