import itertools

import pytest

from wordkin.pipeline.importing import import_vectors
from wordkin.pipeline.runtime.resources import Resources
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.store.model import Model


@pytest.fixture(scope="session")
def model_of(tmp_path_factory):
    """`model_of(words, vectors)` imports a copy of the vectors."""
    numbers, folder = itertools.count(), tmp_path_factory.mktemp("imported")

    def imported(words, vectors):
        rows = [list(row) for row in vectors]
        return LoadedModel(
            Model(import_vectors(words, rows, f"m{next(numbers)}", Resources(folder)))
        )

    return imported
