from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.collection.helpers import WordEncoder, ids_in, put
from wordkin.collection.collection import created
from wordkin.collection.store import Collection
from wordkin.readers.document import plain_document
from wordkin.text.language import Language

ENCODER = WordEncoder()
TEXTS = {str(n): f"topic{n % 20} aspect{n % 7} own{n}" for n in range(3000)}
VECTORS = np.array(list(map(ENCODER.vector, TEXTS.values())))


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    collection = created(tmp_path_factory.mktemp("dense"), Language())
    documents = [(id, plain_document(text, None, {"n": int(id)})) for id, text in TEXTS.items()]
    collection.put(documents, ENCODER)
    return collection


def nearest(collection, text, k, filter=None):
    with collection.snapshot() as snapshot:
        (hits,) = snapshot.nearest(ENCODER, ENCODER.vector(text), k, snapshot.where(filter))
        return ids_in(snapshot, hits)


@pytest.mark.parametrize(
    ("filter", "allowed"),
    [
        (None, range(3000)),
        ({"n": {"gte": 200}}, range(200, 3000)),
        ({"n": {"lt": 300}}, range(300)),
        ({"n": [n for n in range(2000) if n % 20 != 3]}, [n for n in range(2000) if n % 20 != 3]),
        ({"n": [5, 9]}, [5, 9]),
        ({"n": -1}, []),
    ],
)
def test_the_nearest_are_those_of_brute_force(filled, filter, allowed):
    query = "topic3 aspect2"
    cosines = VECTORS @ ENCODER.vector(query)
    expected = sorted(allowed, key=lambda n: -cosines[n])[:5]
    assert nearest(filled, query, 5, filter) == list(map(str, expected))


def test_it_follows_another_processs_writes(filled):
    reader = Collection(filled.folder, "dense")
    first = nearest(reader, "topic4", 100)
    put(filled, ENCODER, new="topic4")
    filled.delete(first)
    after = nearest(reader, "topic4", 100)
    assert (after[0], len(after), set(after) & set(first)) == ("new", 100, set())
    put(filled, new="quite other words")  # not yet encoded
    assert "new" not in nearest(reader, "topic4", 5) + nearest(reader, "quite other words", 5)
    filled.encode(ENCODER)
    assert nearest(reader, "quite other words", 1) == ["new"]
    filled.delete(["new"])
    filled.put([(id, plain_document(TEXTS[id], None, {"n": int(id)})) for id in first], ENCODER)


def test_two_who_encode_at_once_share_the_work(collection):
    encoder = WordEncoder()
    put(collection, **dict(list(TEXTS.items())[:400]))
    assert nearest(collection, "topic1", 3) == []
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(lambda _: collection.encode(encoder), range(2)))
    assert len(encoder.seen) == 400
