import errno
import os
import stat

import numpy as np
import pytest
from gensim.models import KeyedVectors

from wordkin.arrays import unit
from wordkin.errors import InputError
from wordkin.store.exporting import write_lines, write_vectors
from wordkin.store.parts import Vectors
from wordkin.store.vector_files import read_vectors

WORDS = ["the", "new york", "new_york", "straße", "c++", "100%s", "unseen"]
VALUES = np.random.default_rng(0).normal(size=(len(WORDS), 5)).astype(np.float32)
VALUES[-1] = 0
VECTORS = Vectors(unit(VALUES), np.linalg.norm(VALUES, axis=1))
GENSIM = {"word2vec": {}, "word2vec-binary": {"binary": True}, "glove": {"no_header": True}}


@pytest.mark.parametrize("format", GENSIM)
@pytest.mark.filterwarnings(
    "ignore::pytest.PytestUnraisableExceptionWarning", "ignore::ResourceWarning"
)
def test_gensim_loads_an_export(tmp_path, format):
    write_vectors(WORDS, VECTORS, tmp_path / "out", format)
    loaded = KeyedVectors.load_word2vec_format(tmp_path / "out", **GENSIM[format])
    assert loaded.index_to_key == [word.replace(" ", "\u00a0") for word in WORDS]
    np.testing.assert_allclose(loaded.vectors, VALUES, rtol=1e-6)


@pytest.mark.parametrize("format", GENSIM)
@pytest.mark.parametrize(("name", "start"), [("out", b""), ("out.gz", b"\x1f\x8b")])
def test_phrases_survive_a_round_trip(tmp_path, format, name, start):
    write_vectors(WORDS, VECTORS, tmp_path / name, format, normalize=True)
    words, vectors, _ = read_vectors(tmp_path / name)
    assert words == WORDS
    assert (tmp_path / name).read_bytes().startswith(start)
    np.testing.assert_allclose(vectors, unit(VALUES), rtol=1e-6)


def test_of_two_entries_written_alike_the_commoner_is_kept(tmp_path):
    write_vectors(WORDS, VECTORS, tmp_path / "out", "glove", phrase_joiner="+")
    assert b"\nnew+york " in (tmp_path / "out").read_bytes()
    first, second = (word for word in WORDS if word in ("new york", "new_york"))
    assert write_vectors(WORDS, VECTORS, tmp_path / "out", "word2vec", phrase_joiner="_") == [
        second
    ]
    loaded = KeyedVectors.load_word2vec_format(tmp_path / "out")
    assert len(loaded) == len(WORDS) - 1
    np.testing.assert_allclose(loaded["new_york"], VALUES[WORDS.index(first)], rtol=1e-6)
    with pytest.raises(InputError, match="--phrase-joiner"):
        write_vectors(WORDS, VECTORS, tmp_path / "out", "glove", phrase_joiner=" ")


def test_npy_comes_with_its_words(tmp_path):
    write_vectors(WORDS, VECTORS, tmp_path / "out.npy", "npy")
    np.testing.assert_allclose(np.load(tmp_path / "out.npy"), VALUES, rtol=1e-6)
    assert (tmp_path / "out.words.txt").read_text(encoding="utf-8").splitlines() == WORDS


def test_an_array_that_cannot_be_written_leaves_no_word_list(tmp_path):
    (tmp_path / "out.npy").mkdir()
    with pytest.raises(InputError, match=r"out.npy cannot be written"):
        write_vectors(WORDS, VECTORS, tmp_path / "out.npy", "npy")
    assert [path.name for path in tmp_path.iterdir()] == ["out.npy"]


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(OSError(errno.ENOSPC, "Disk full"), InputError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_failed_export_leaves_the_older_file_and_no_other(tmp_path, failure, raised):
    def lines():
        yield "x" * 100_000
        raise failure

    (tmp_path / "out").write_text("older")
    with pytest.raises(raised):
        write_lines(lines(), tmp_path / "out")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out": "older"}


def test_links_permissions_and_pipes_are_kept(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    write_lines(["a"], tmp_path / "link")
    assert (tmp_path / "real").read_text() == "a\n"
    assert stat.S_IMODE((tmp_path / "real").stat().st_mode) == 0o600
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        write_lines(["b"], tmp_path / "pipe")
        assert pipe.read() == "b\n"
