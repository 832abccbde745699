import pytest

from tests.corpora import zipf_text
from wordkin.pipeline.corpus import reading
from wordkin.pipeline.runtime import blocks


@pytest.fixture
def small_pieces(monkeypatch):
    """Many shards and blocks from little text, so that their seams are tested."""
    monkeypatch.setattr(reading, "SHARD_BYTES", 60)
    monkeypatch.setattr(blocks, "BLOCK_CELLS", 25)


@pytest.fixture(scope="session")
def zipf_file(tmp_path_factory):
    """Words enough for the iterative SVD and for every refinement."""
    path = tmp_path_factory.mktemp("zipf") / "zipf.txt"
    path.write_text(zipf_text(lines=4000, words=2600))
    return path
