"""What a release stored opens whole, keeps its values, and can be updated."""

import json
import shutil

import pytest

import wordkin
from tests.compatibility.samples import HERE, stored_values
from tests.corpora import NOUNS
from wordkin.store.manifest import FORMAT_VERSION


def samples(pattern):
    paths = sorted(HERE.glob(f"format-*/{pattern}"))
    return pytest.mark.parametrize("path", paths, ids=lambda path: str(path.relative_to(HERE)))


@pytest.fixture
def models(path, tmp_path):
    """A copy of the models folder in which a sample lies, with its shards beside it."""
    folder = HERE / path.relative_to(HERE).parts[0]
    return shutil.copytree(folder, tmp_path / "copy") / "models"


def test_every_format_has_samples():
    assert all((HERE / f"format-{number}").is_dir() for number in range(1, FORMAT_VERSION + 1))


@samples("*.json")
def test_documents_counts_vectors_and_embeddings_keep_their_values(path, models):
    then, now = json.loads(path.read_bytes()), stored_values(path.stem, models)
    assert (now["counts"], now["pair counts"]) == (then["counts"], then["pair counts"])
    assert now["documents"] == then.get("documents", {})
    for kind in ("vectors", "embeddings"):
        assert now[kind] == {key: pytest.approx(row, abs=2e-6) for key, row in then[kind].items()}


@samples("models/words")
def test_an_earlier_model_answers_by_todays_defaults(path, models):
    space = wordkin.load(path.name, models)
    assert space.manifest.recipe.forms == "grouped"
    assert space.similar("cat", 1).neighbors[0].word in NOUNS["animals"]
    assert space.analogy("cat", "fed", "tea").answers
    assert space.explain("cat", "dog").shared


@samples("models.shards/*")
def test_an_update_adds_to_the_stored_counts_with_the_same_tokens(path, models, tmp_path):
    old = wordkin.load(path.name, models)
    (tmp_path / "more.txt").write_text("The hot tea.")
    wordkin.update(path.name, tmp_path / "more.txt", models)
    new = wordkin.load(path.name, models)
    assert new.pmi("hot", "tea").count == old.pmi("hot", "tea").count + 1
    assert new.tokenizer == old.tokenizer
    before, after = (
        {entry.word: entry.count for entry in space.words(k=1000).words} for space in (old, new)
    )
    if old.manifest.merged_phrases:  # their words get their own counts back
        assert after["new york"] == before["new york"] == after["york"]
        return
    added = {word: after[word] - count for word, count in before.items() if after[word] != count}
    assert added == {"the": 1, "hot": 1, "tea": 1}
