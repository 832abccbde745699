import pytest

from wordkin.collection.collection import created
from wordkin.text.language import Language


@pytest.fixture
def collection(tmp_path):
    """An empty one, with no model."""
    (tmp_path / "notes").mkdir()
    return created(tmp_path / "notes", Language())
