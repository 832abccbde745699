import shutil

import numpy as np
import pytest

import wordkin
from tests.corpora import themed_text, zipf_text
from tests.pipeline.oracles import checksums
from wordkin.pipeline.refine import refining
from wordkin.pipeline.runtime.progress import Progress

COUNTS = ("vocabulary", "window_counts", "adjacent_counts", "weighted")


def write(path, text):
    path.write_text(text)
    return path


def test_an_update_equals_a_rebuild_and_stays_comparable(zipf_file, tmp_path):
    models, options = tmp_path / "models", {"dim": 20, "min_count": 3, "document": "block"}
    old_text = shutil.copy(zipf_file, tmp_path / "old.txt")
    new_text = write(tmp_path / "new.txt", zipf_text(lines=500, words=2600, seed=1))
    old = wordkin.build(old_text, "m", models, updatable=True, **options)
    rebuilt = wordkin.build([old_text, new_text], "whole", models, **options)
    old_text.unlink()

    new = wordkin.update("m", new_text, models)

    assert checksums(new, *COUNTS) == checksums(rebuilt, *COUNTS)
    assert len(new.entries) > len(old.entries)
    cosines = [(s.dense.unit[:500] @ s.dense.unit[:500].T).ravel() for s in (new, rebuilt)]
    assert np.corrcoef(*cosines)[0, 1] > 0.97
    drift = np.sum(old.dense.unit * new.dense.unit[[new.ids[w] for w in old.entries]], 1).mean()
    assert new.manifest.updated_from.mean_cosine == pytest.approx(drift, abs=1e-4)
    assert drift > 0.9
    assert new.manifest.space_id == old.manifest.space_id != rebuilt.manifest.space_id


def test_vectors_that_moved_far_get_a_new_space_id(tmp_path):
    old_text, new_text = zipf_text(300, 200, topics=7), zipf_text(6000, 200, topics=9, seed=1)
    options = {"recipe": "ppmi", "dim": 8, "updatable": True}
    old = wordkin.build(write(tmp_path / "a.txt", old_text), "m", tmp_path / "m", **options)
    new = wordkin.update("m", write(tmp_path / "b.txt", new_text), tmp_path / "m")
    assert new.manifest.space_id != old.manifest.space_id


def test_a_neighborhood_is_kept_until_its_word_has_grown_by_half(zipf_file, tmp_path, monkeypatch):
    monkeypatch.setattr(refining, "CONTRAST_TOKENS", (10, 100))

    def neighborhoods(space):
        ids = np.load(tmp_path / "m.shards/m" / space.stored.version / "neighborhoods.npz")["ids"]
        rows = ([space.entries[i] for i in row] for row in ids)
        return dict(zip(space.entries, rows, strict=True))

    def counts(space):
        return dict(zip(space.entries, space.stored.vocabulary.counts, strict=True))

    options = {"dim": 20, "min_count": 3, "updatable": True, "phrases": False}
    first = wordkin.build(zipf_file, "m", tmp_path / "m", **options)
    for seed in (1, 2):
        more = write(tmp_path / "more.txt", zipf_text(lines=700, words=2600, seed=seed))
        last = wordkin.update("m", more, tmp_path / "m")

    before, after, now = neighborhoods(first), neighborhoods(last), counts(last)
    steady = {word for word, count in counts(first).items() if now[word] < 1.5 * count}
    assert {word for word in before if before[word] == after[word]} == steady
    assert 100 < len(steady) < len(before) - 10
    assert all(len(set(row) - {word}) == 100 for word, row in after.items())


def test_updates_chain_and_remember_seen_lines_and_documents(tmp_path):
    models = tmp_path / "models"
    options = {"recipe": "lsa", "weighting": "count", "dedupe": True, "min_count": 2}
    texts = [write(tmp_path / f"{n}.txt", f"tea cup {n}\nsent from afar\n") for n in "abc"]
    wordkin.build(texts[:2], "m", models, updatable=True, **options)
    updated = wordkin.update("m", texts[2], models)
    assert updated.entries == ["cup", "tea"]
    assert updated.stored.documents.ids == ["a.txt", "b.txt", "c.txt"]
    again = wordkin.update("m", write(tmp_path / "d.txt", "afar"), models)
    assert again.entries == ["cup", "tea", "afar"]


def test_shards_are_kept_only_on_request_and_never_in_the_models_folder(corpus, tmp_path):
    models = tmp_path / "models"
    wordkin.build(corpus, "m", models, dim=4)
    assert not list(tmp_path.rglob("tokens*"))
    with pytest.raises(wordkin.InputError, match="--updatable"):
        wordkin.update("m", corpus, models)
    wordkin.build(corpus, "m", models, dim=4, updatable=True)
    assert list(tmp_path.rglob("tokens*")) and not list(models.rglob("tokens*"))
    with pytest.raises(wordkin.InputError, match="outside the models folder"):
        wordkin.build(corpus, "m", models, updatable=True, shards=models / "kept")


def test_an_update_does_not_undo_one_that_overtook_it(corpus, tmp_path):
    models = tmp_path / "models"
    wordkin.build(corpus, "m", models, dim=4, updatable=True)
    more = write(tmp_path / "more.txt", themed_text(8, seed=1))

    class Overtaken(Progress):
        def show_start(self, stage):
            if stage == "index":
                self.winner = wordkin.update("m", more, models)

    slow = Overtaken()
    with pytest.raises(wordkin.InputError, match="Run the update again"):
        wordkin.update("m", more, models, progress=slow)
    assert wordkin.load("m", models).label == slow.winner.label
    assert len(list((tmp_path / "models.shards" / "m").iterdir())) == 2
