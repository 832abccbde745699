import shutil
import time

import pytest

from wordkin.collection.collection import created
from wordkin.text.language import Language


@pytest.fixture
def collection(tmp_path):
    """An empty one, with no model."""
    (tmp_path / "notes").mkdir()
    return created(tmp_path / "notes", Language())


@pytest.fixture
def own_models(models, tmp_path):
    """A models folder that may be changed, with "themes", which has no documents."""
    return shutil.copytree(models, tmp_path / "models")


@pytest.fixture
def folder(tmp_path):
    """`folder({name: text})` writes files into one folder, and gives it."""

    def write(files, name="docs"):
        for file, text in files.items():
            path = tmp_path / name / file
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        time.sleep(0.03)  # a file that has only just changed is read again
        return tmp_path / name

    return write
