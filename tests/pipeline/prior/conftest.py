"""Small priors whose knowledge is known: each word lies near its theme's direction."""

import pytest
from typer.testing import CliRunner

from tests.encoders import write_tiny_encoder
from tests.priors import KNOWLEDGE, themed_vectors
from wordkin.cli.main import make_app


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDKIN_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def prior_models(tmp_path_factory):
    """A models folder with the imported model "known", to which tests add their own."""
    folder = tmp_path_factory.mktemp("priors")
    words, vectors = themed_vectors(KNOWLEDGE)
    lines = (
        f"{word} {' '.join(map(str, row))}\n" for word, row in zip(words, vectors, strict=True)
    )
    (folder / "known.txt").write_text("".join(lines))
    arguments = ["import", folder / "known.txt", "--name", "known", "--models", folder / "models"]
    assert CliRunner().invoke(make_app(), list(map(str, arguments))).exit_code == 0
    return folder / "models"


@pytest.fixture
def encoder(tmp_path):
    return write_tiny_encoder(tmp_path / "tiny-encoder")
