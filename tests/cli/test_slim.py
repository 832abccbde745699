import shutil

import pytest
import typer
from typer.testing import CliRunner

import wordkin
from tests.compatibility import samples
from tests.versions import flip_a_byte
from wordkin.cli.slim import slim as command
from wordkin.store import catalog
from wordkin.store.slimming import slim

TEXT = "She fed the cat. He drank tea."


@pytest.fixture(scope="module")
def copy(models, tmp_path_factory):
    folder, app = tmp_path_factory.mktemp("slim"), typer.Typer()
    app.command()(command)
    result = CliRunner().invoke(app, ["themes", "--models", str(models), "--to", str(folder)])
    assert "Published themes-slim@" in result.output
    return wordkin.load("themes-slim", folder, checksums=True)


def answers(space, a, b, c):
    asked = [
        space.similar(a),
        space.similar(a, 15),
        space.similar(a, forms="all"),
        space.vector(a),
        space.analogy(a, b, c),
        space.analogy(a, b, c, method="mul"),
    ]
    return [
        pytest.approx(value, abs=2e-6) if isinstance(value, float) else value
        for answer in asked
        for value in leaves(answer.model_dump(exclude={"model"}))
    ]


def leaves(value):
    if isinstance(value, dict | list):
        inner = value.values() if isinstance(value, dict) else value
        return [leaf for one in inner for leaf in leaves(one)]
    return [value]


def test_a_slim_copy_gives_the_same_answers(space, copy):
    assert answers(copy, "cat", "dog", "tea") == answers(space, "cat", "dog", "tea")
    assert copy.manifest.space_id == space.manifest.space_id
    kept = {"vocabulary", "terms", "vectors", "forms", "relations", "grouped_neighbors"}
    assert copy.manifest.parts.keys() == kept


def test_a_copy_of_a_released_model_keeps_its_answers(tmp_path):
    released = samples.HERE / "format-1" / "models"
    spaces = (wordkin.load(name, released) for name in catalog.names(released))
    whole = next(space for space in spaces if space.stored.vectors)
    copy, words = wordkin.load(slim(whole.stored.folder, "m", tmp_path)), whole.entries[5:8]
    assert answers(copy, *words) == answers(whole, *words)
    assert (copy.embed(words).vectors == whole.embed(words).vectors).all()


@pytest.mark.parametrize(
    "ask",
    [
        lambda space: space.pmi("cat", "dog"),
        lambda space: space.explain("cat", "dog"),
        lambda space: space.collocates("cat"),
        lambda space: space.collocations(),
        lambda space: space.similar("cat", space="sparse"),
    ],
)
def test_a_question_about_counts_says_why_it_fails(copy, ask):
    with pytest.raises(wordkin.Unanswerable, match="is a slim copy"):
        ask(copy)


def test_questions_that_need_only_vectors_are_answered(copy):
    assert copy.compare(TEXT, TEXT).score > copy.compare(TEXT, "The bus was late.").score
    assert copy.rank("cat", ["The bus was late.", TEXT]).results[0].index == 1


def test_what_cannot_be_slimmed_is_refused(space, build_text, tmp_path):
    source = shutil.copytree(space.stored.folder, tmp_path / "m" / "v1")
    with pytest.raises(wordkin.InputError, match="another --name"):
        slim(source, "m", tmp_path)
    with pytest.raises(wordkin.InputError, match="no dense vectors"):
        slim(build_text(TEXT, dim="none").stored.folder, "copy", tmp_path)
    flip_a_byte(source)
    with pytest.raises(wordkin.DamagedModel, match="checksum"):
        slim(source, "copy", tmp_path)
    assert not (tmp_path / "copy").exists()
