"""An update counts no text twice, and loses none."""

import gzip
import json
import shutil
import textwrap
from collections import Counter

import pytest

import wordkin
from tests.compatibility.samples import HERE
from tests.corpora import themed_text, zipf_text
from wordkin.collection.collection import collection_of
from wordkin.pipeline.runtime.progress import Progress

A, B, C, D = (zipf_text(lines=4, words=60, seed=seed) for seed in range(4))


class Scene:
    def __init__(self, folder):
        self.folder, self.models = folder, folder / "models"

    def files(self, name, files):
        (self.folder / name).mkdir(exist_ok=True)
        for file, text in files.items():
            (self.folder / name / file).write_bytes(text.encode() if type(text) is str else text)
        return self.folder / name

    def build(self, files, **options):
        options = {"min_count": 1, "dim": "none", "weighting": "count", "workers": 1, **options}
        return wordkin.build(self.files("old", files), "m", self.models, updatable=True, **options)

    def update(self, files, name="m"):
        """The updated model, and what was said."""
        shutil.rmtree(self.folder / "new", ignore_errors=True)
        progress = Progress()
        space = wordkin.update(name, self.files("new", files), self.models, progress=progress)
        return space, progress.warnings


@pytest.fixture
def scene(tmp_path):
    return Scene(tmp_path)


def counts(space):
    vocabulary = space.stored.vocabulary
    return dict(zip(vocabulary.words, vocabulary.counts.tolist(), strict=True))


def words(*texts):
    return Counter(" ".join(texts).split())


def records(*texts):
    return "".join(json.dumps({"id": text[:20], "text": text}) + "\n" for text in texts)


@pytest.mark.parametrize("dedupe", [False, True])
def test_counted_text_is_skipped_under_any_name_and_in_any_form(scene, dedupe):
    old = scene.build({"a.txt": A, "b.txt": B}, dedupe=dedupe)
    again = {
        "a.txt": A,
        "moved.txt.gz": gzip.compress(B.replace("\n", "\r\n").upper().encode()),
        "page.html": A.replace("\n", "<p>").replace(" ", ", "),
    }
    same, said = scene.update(again)
    assert same.label == old.label
    assert [message.split(" is not counted again")[0] for message in said[:3]] == list(again)
    new, said = scene.update(again | {"c.txt": C, "copy.txt": C})
    assert counts(new) == words(A, B, C) and said[1].endswith("it is a copy of c.txt.")
    assert (new.manifest.corpus.files, new.manifest.corpus.documents) == (3, 3)
    assert scene.update({"later.txt": C})[0].label == new.label


def test_a_changed_file_adds_only_what_is_new(scene, small_pieces):
    scene.build({"log.txt": "ok\n" + A, "t.jsonl": records(B)})
    grown = "ok\n" + A + "ok\n" + C + D * 2
    new, said = scene.update({"log.txt": grown, "t.jsonl": records(B, "tide turns")})
    assert counts(new) == words(grown, B, "tide turns")
    assert (
        said[0] == "log.txt was partly counted before, so only its 241 new words of 322 are added."
    )


def test_a_new_file_is_counted_whole_whatever_its_name_or_signature(scene):
    old = {"a.txt": A + "kind regards\n", "b.txt": B}
    scene.build(old)
    new, said = scene.update({"a.txt": C + "kind regards\n"})
    assert counts(new) == words(*old.values(), C, "kind regards") and not said


def test_exports_that_overlap(scene):
    scene.build({"may.jsonl": records(A, B)})
    new, _ = scene.update({"june.jsonl": records(B, C, D)})
    assert counts(new) == words(A, B, C, D) and new.manifest.corpus.documents == 4


@pytest.mark.parametrize("revision", [A + "zorblat again", "now zorblat"])
def test_neither_a_copy_nor_a_revision_vouches_for_a_secret(scene, revision):
    secret = A + "pay zorblat\n"
    old = scene.build({"a.txt": secret, "a (1).txt": secret, "b.txt": A + B}, min_docs=2)
    assert set(counts(old)) == set(A.split())
    new, said = scene.update({"a.txt": revision, "c.txt": C, "d.txt": "quux on\n\nquux"})
    assert not {"zorblat", "quux"} & set(counts(new)) and said[0].startswith("a.txt has changed")
    assert set(counts(new)) > set(counts(old))


def test_min_docs_counts_an_updates_files_though_the_build_had_one(scene):
    scene.build({"corpus.txt": f"{A}\n{B}"}, min_docs=2)
    assert "quux" not in counts(scene.update({"c.txt": C, "d.txt": "quux on\n\nquux"})[0])


def test_a_document_keeps_its_one_vector(scene):
    scene.build({"t.jsonl": records(A, B)}, recipe="lsa", id_field="id")
    new, said = scene.update({"t.jsonl": records(A, B + "edited", C)})
    assert new.stored.documents.ids == [A[:20], B[:20], C[:20]] and counts(new) == words(A, B, C)
    assert "Build anew" in said[0]


@pytest.mark.parametrize("format", ["format-1", "format-2"])
def test_an_earlier_formats_text_is_recognised_too(scene, format):
    shutil.copytree(HERE / format, scene.folder, dirs_exist_ok=True)
    old, text = wordkin.load("words", scene.models), themed_text(32)
    markdown = "\n\n".join(textwrap.fill(block) for block in text.split("\n\n"))
    same, said = scene.update({"renamed.txt": text, "wrapped.md": markdown}, "words")
    assert same.label == old.label and all("not counted again" in message for message in said[:2])
    new, _ = scene.update({"themes.txt": text + "\nThe hot tea."}, "words")
    assert Counter(counts(new)) - Counter(counts(old)) == words("the hot tea")


def test_a_copy_is_kept_as_a_document_and_a_changed_one_replaced(scene):
    old = scene.build({"a.txt": A, "b.txt": B}, keep_documents=True)
    new, _ = scene.update({"copy.txt": A, "b.txt": (shorter := B.partition("\n")[2])})
    with collection_of(new).snapshot() as kept:
        assert [kept.get(id).text for id in ("a.txt", "copy.txt", "b.txt")] == [A, A, shorter]
    assert new.label == old.label
