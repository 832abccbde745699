import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
from tantivy import Query

from wordkin.collection.collection import collection_at
from wordkin.readers.document import plain_document
from wordkin.text.analysis import analyzer_of


def put(collection, encoder=None, **texts):
    return collection.put([(id, plain_document(text)) for id, text in texts.items()], encoder)


def word_query(snapshot, word):
    (term,) = analyzer_of(snapshot.language).sequence(word)
    return Query.term_query(snapshot.schema, "terms", term)


def ids_in(snapshot, hits):
    return [passage.id for passage in snapshot.passages(hits.passages)]


def holding(collection, word):
    """The ids that the text index gives for a word."""
    with collection.snapshot() as snapshot:
        return sorted(set(ids_in(snapshot, snapshot.search(word_query(snapshot, word), 10_000))))


class WordEncoder:
    """The sum of a random vector for each word. It notes what it is given."""

    dim = 64

    def __init__(self, id="words"):
        self.id, self.seen = id, []

    def encode(self, texts, role, threads):
        self.seen += texts
        return np.array([self.vector(text) for text in texts], np.float32)

    def vector(self, text):
        seeds = [zlib.crc32(word.encode()) for word in text.split()]
        total = sum(np.random.default_rng(seed).normal(size=self.dim) for seed in seeds)
        return total / np.linalg.norm(total)


def texts_of(models, name="themes"):
    """Each document's text by its id, once the index is seen to hold just their passages."""
    with collection_at(models / name).snapshot() as snapshot:
        texts = {id: document.text for _, id, document in snapshot.stored.documents()}
        hits = snapshot.search(Query.all_query(), 100_000)
        assert set(ids_in(snapshot, hits)) == texts.keys()
        assert len(hits.passages) == snapshot.passage_count
    return texts


def files_with(folder, word):
    """Whose bytes hold it."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return [path.name for path in files if word.encode() in path.read_bytes()]


def with_own_mounts(script, *arguments):
    """Run Python where it may mount what it likes, which no other process sees."""
    unshare = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*unshare, "true"]).returncode:
        pytest.skip("needs a mount namespace")
    command = [*unshare, sys.executable, "-c", script, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert done.returncode == 0, done.stderr


def mount(*arguments):
    subprocess.run(["mount", *map(str, arguments)], check=True)
