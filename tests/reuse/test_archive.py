import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

import wordkin
from tests.corpora import zipf_text
from tests.reuse_texts import BEES, BREAD, CHESS, CHINESE, LIGHTHOUSE, READING, SAME_TOPIC
from wordkin.collection.collection import collection_of
from wordkin.errors import InputError, Unanswerable
from wordkin.readers.document import plain_document

WORDS = zipf_text(lines=600).split()
random.Random(0).shuffle(WORDS)
FILLER = [" ".join(WORDS[start : start + 3000]) + "." for start in (0, 3000, 6000)]
DOCUMENTS = {
    "book.txt": f"😀 {FILLER[0]}\n\n{READING}\n\n{FILLER[1]}\n\n{BREAD}",
    "bees.txt": BEES,
    "chinese.txt": CHINESE,
    "short.txt": "Hello",
}
OPTIONS = {"keep_documents": True, "min_count": 1, "dim": "none", "workers": 1}
REWORDED = " ".join(LIGHTHOUSE[:3]).replace("built", "raised").replace("enormous", "huge")


def write(folder, documents):
    folder.mkdir()
    for name, text in documents.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("archive")


@pytest.fixture(scope="module")
def archive(home):
    folder = write(home / "old", DOCUMENTS)
    return wordkin.build(folder, "past", home / "models", updatable=True, **OPTIONS)


def matches(passages):
    return [one.model_dump(exclude={"source", "source_in"}) for one in passages]


@pytest.mark.parametrize(
    "essay",
    [f"{CHESS} {REWORDED} {BEES} {BREAD}", BEES.replace(" ", "\u200b"), CHINESE],
    ids=["three places", "tampered", "unspaced"],
)
def test_it_finds_what_the_true_sources_would_show(archive, essay):
    given = archive.reuse(essay, [{"id": id, "text": text} for id, text in DOCUMENTS.items()])
    found = archive.reuse(essay, archive=True)
    assert matches(found.passages) == matches(given.passages) != []
    for one in found.passages:
        assert DOCUMENTS[one.source_id][one.source_start : one.source_end] == one.source_text
        assert one.source_in == "archive"


@pytest.mark.parametrize("essay", [SAME_TOPIC, "", "Hello"])
def test_independent_writing_is_not_found(archive, essay):
    assert archive.reuse(essay, archive=True).passages == []


def test_a_match_with_the_texts_own_id_is_labelled_and_hides_no_classmate(archive):
    own = {"id": "bees.txt", "text": BEES}
    found = archive.reuse(own, archive=True)
    assert (found.score, found.sources[0].same_id, found.passages[0].same_id) == (1, True, True)
    assert not archive.reuse({"id": "new", "text": BEES}, archive=True).sources[0].same_id
    found = archive.reuse_batch([own, {"id": "new", "text": f"{CHESS} {BEES}"}], archive=True)
    assert {
        (pair.text_id, pair.source_id, pair.source_in, pair.same_id) for pair in found.pairs
    } == {
        ("bees.txt", "bees.txt", "archive", True),
        ("bees.txt", "new", "texts", False),
        ("new", "bees.txt", "archive", False),
    }


def test_a_kept_text_is_not_matched_with_itself(archive):
    own = {"id": "bees.txt", "text": BEES, "kept": True}
    assert archive.reuse(own, archive=True).score == 0
    assert archive.reuse({"text": BEES, "kept": "bees.txt"}, archive=True).score == 0
    with pytest.raises(InputError, match="needs the id"):
        archive.reuse({"text": BEES, "kept": True}, archive=True)
    found = archive.reuse_batch([own, {"id": "new", "text": f"{CHESS} {BEES}"}], archive=True)
    pairs = {(pair.text_id, pair.source_id, pair.source_in) for pair in found.pairs}
    assert ("new", "bees.txt", "archive") in pairs
    assert ("bees.txt", "bees.txt", "archive") not in pairs


def test_a_large_class_and_readings_beside_the_archive(archive):
    texts = [BEES, f"{'x' * 24} " * 5000, f"{BREAD} {CHESS}", BEES]
    found = archive.reuse_batch(texts, [CHESS], archive=True)
    assert {(pair.text, pair.source_id, pair.source_in) for pair in found.pairs} == {
        (0, "bees.txt", "archive"),
        (3, "bees.txt", "archive"),
        (2, "book.txt", "archive"),
        (2, None, "sources"),
    }
    assert archive.reuse_batch([], archive=True).pairs == []


@pytest.fixture
def empty(models, tmp_path):
    shutil.copytree(models, tmp_path / "models")
    return wordkin.load("themes", tmp_path / "models")


def sources(space, text, **options):
    return [source.id for source in space.reuse(text, archive=True, **options).sources]


def test_it_follows_every_write(empty):
    collection = collection_of(empty, create=True)
    collection.put([("a", plain_document(BEES))])
    assert sources(empty, BEES) == ["a"]
    collection.put([("a", plain_document(BREAD))])
    assert (sources(empty, BEES), sources(empty, BREAD)) == ([], ["a"])
    collection.delete(["a"])
    assert sources(empty, BREAD) == []


def test_a_text_that_is_kept_many_times_is_found(empty):
    copies = [(f"{n}", plain_document(LIGHTHOUSE[0])) for n in range(50)]
    collection_of(empty, create=True).put(copies)
    assert empty.reuse(f"{BEES} {LIGHTHOUSE[0]}", archive=True).passages[0].text == LIGHTHOUSE[0]


def test_of_copies_that_are_stored_at_once_all_but_one_are_caught(empty):
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda id: empty.reuse({"id": id, "text": BEES}, store=True), range(4))
    assert sorted(one.score for one in found) == [0, 1, 1, 1]


def test_storing_replaces_only_a_texts_own_draft(empty):
    assert sources(empty, {"id": "essay", "text": BEES}, store=True) == []
    assert empty.reuse({"id": "essay", "text": BEES}, store=True).sources[0].same_id
    with pytest.raises(InputError, match="Another text is kept as 'essay'"):
        empty.reuse({"id": "essay", "text": BREAD}, store=True)
    with pytest.raises(InputError, match="give it an id"):
        empty.reuse(BREAD, store=True)
    assert (sources(empty, BEES), sources(empty, BREAD)) == (["essay"], [])
    assert (
        sources(empty, {"id": "essay", "text": f"{BEES} {BREAD}", "kept": True}, store=True) == []
    )
    assert sources(empty, BREAD) == ["essay"]


def test_an_authors_stored_drafts_neither_match_nor_hide_a_source(empty):
    empty.reuse({"id": "guide", "text": READING}, store=True)
    for draft in range(8):
        essay = {"id": draft, "text": f"{BEES} {REWORDED}", "author": "ada"}
        assert sources(empty, essay, store=True) == ["guide"]
    assert sources(empty, {"text": BEES, "author": "bo"}) == ["0"]


def test_a_model_without_documents_says_how_to_keep_them(space):
    with pytest.raises(Unanswerable, match="--keep-documents"):
        space.reuse(BEES, archive=True)
