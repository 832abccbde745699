import shutil

import pytest
from tantivy import Query

from tests.collection.helpers import WordEncoder, holding, ids_in, put
from wordkin.collection.store import Collection
from wordkin.errors import InputError
from wordkin.readers.document import plain_document
from wordkin.readers.pages.converting import read_document
from wordkin.text.fingerprints import Fingerprinter


def test_the_index_follows_additions_replacements_and_deletions(collection):
    other = Collection(collection.folder, "notes")
    assert put(collection, a="red fox", b="red hen") == ["added", "added"]
    assert holding(other, "red") == ["a", "b"]
    assert put(collection, a="grey fox", b="red hen") == ["replaced", "unchanged"]
    assert (holding(other, "red"), holding(other, "grey")) == (["b"], ["a"])
    assert collection.delete(["b", "c"]) == [True, False]
    with other.snapshot() as snapshot:
        assert snapshot.count(Query.all_query()) == snapshot.passage_count == 1
        assert ids_in(snapshot, snapshot.search(Query.all_query(), 5)) == snapshot.ids() == ["a"]


def test_a_document_comes_back_whole(collection):
    page = read_document(
        "a.md", "---\nteam: 1\n---\n# Tea\n\nGrün.\n\n## Pot\n\n    code\n".encode()
    )
    collection.put([("a.md", page), ("odd", plain_document("a\0b\r\n\ud83d c"))])
    with collection.snapshot() as snapshot:
        assert snapshot.get("a.md") == page
        assert snapshot.get("odd").text == "a\0b\r\n\ufffd c"
        passages = snapshot.passages_of("a.md")
    assert [page.text[one.start : one.end] for one in passages] == [one.text for one in passages]
    assert len(passages) == 2


def test_a_snapshot_outlasts_later_writes(collection):
    put(collection, a="red fox")
    with collection.snapshot() as snapshot:
        put(collection, a="grey fox", b="hen")
        collection.delete(["a"])
        (passage,) = snapshot.passages(snapshot.search(Query.all_query(), 5).passages)
    assert passage.text == "red fox"


@pytest.mark.parametrize(
    ("id", "metadata"),
    [("a", {}), (" ", {}), ("b", {"x": float("nan")}), ("b", {1: 2}), ("b", {"x": b""}), (7, {})],
)
def test_one_bad_document_keeps_the_others_out(collection, id, metadata):
    with pytest.raises(InputError):
        collection.put([("a", plain_document("fox")), (id, plain_document("fox", None, metadata))])
    assert holding(collection, "fox") == []


@pytest.mark.parametrize("damage", ["removed", "flipped", "emptied", "older"])
def test_a_damaged_index_is_made_again(collection, damage, tmp_path):
    put(collection, a="red fox")
    (index,) = collection.folder.glob("index-*")
    shutil.copytree(index, tmp_path / "older")
    put(collection, b="red hen")
    if damage == "flipped":
        for path in index.glob("*.idx"):
            path.write_bytes(bytes([path.read_bytes()[0] ^ 1]) + path.read_bytes()[1:])
    elif damage == "emptied":
        (index / "meta.json").write_text("")
    else:
        shutil.rmtree(index)
        if damage == "older":
            shutil.copytree(tmp_path / "older", index)
    assert holding(Collection(collection.folder, "notes"), "red") == ["a", "b"]
    assert not index.exists()


def test_trigrams_lead_to_their_passages(collection):
    put(collection, a="the quick brown fox jumps", b="a slow brown fox jumps")
    with collection.snapshot() as snapshot:
        trigrams = Fingerprinter().trigrams("my quick brown fox jumps")
        places, passages, _ = snapshot.passages_with(trigrams)
        found = zip(places.tolist(), (one.id for one in snapshot.passages(passages)), strict=True)
        assert sorted(found) == [(1, "a"), (2, "a"), (2, "b")]


def test_an_unchanged_passage_is_encoded_once(collection):
    encoder, first = WordEncoder(), "# Tea\n\nGreen leaves.\n\n# Pot\n\nClay.\n"
    collection.put([("a", read_document("a.md", first.encode()))])
    assert (collection.encode(encoder, seconds=-1), collection.encode(encoder)) == (2, 0)
    changed = read_document("a.md", first.replace("Clay", "Iron").encode())
    collection.delete(["a"])
    collection.put([("renamed", changed)], encoder)
    assert collection.unencoded(encoder) == []
    assert len(encoder.seen) == len(set(encoder.seen)) == 3
