"""Released models still open and answer the same, and no flag or Python argument has gone.

`python -m tests.compatibility.test_released` records the interface, and writes the folder of a
new format. A released format's folder never changes.
"""

import inspect
import json
import shutil
import tempfile
from pathlib import Path

import pytest
from typer.main import get_command

import wordkin
from tests.corpora import themed_text
from wordkin.cli.main import make_app
from wordkin.query.space import Space
from wordkin.store import catalog
from wordkin.store.manifest import FORMAT_VERSION
from wordkin.store.model import verify

HERE = Path(__file__).parent
FORMATS = sorted(HERE.glob("format-*"))
INTERFACE = HERE / "interface.json"
QUESTIONS = [
    ("words", "similar", {"word": "Cat", "k": 5}),
    ("words", "similar", {"word": "cat", "k": 3, "space": "sparse", "metric": "js"}),
    ("words", "vector", {"word": "tea"}),
    ("words", "analogy", {"a": "cat", "b": "fed", "c": "tea", "k": 3}),
    ("words", "words", {"prefix": "c", "k": 4}),
    ("words", "pmi", {"word": "the", "context": "and"}),
    ("words", "pmi", {"word": "hot", "context": "tea", "scope": "adjacent"}),
    ("words", "pmi", {"word": "hot", "context": "tea", "scope": "sentence"}),
    ("words", "collocates", {"word": "cat", "side": "left", "k": 3}),
    ("words", "explain", {"a": "cat", "b": "dog", "k": 2}),
    ("documents", "search_documents", {"query": "a furry cat", "k": 3}),
    ("documents", "pmi", {"word": "hot", "context": "tea", "scope": "document"}),
    # From format 2 on.
    ("kept", "search_documents", {"query": "a furry cat", "k": 3}),
    ("primed", "similar", {"word": "cat", "k": 5}),
    ("primed", "explain", {"a": "cat", "b": "dog", "k": 2}),
]


def answers(models):
    return [
        getattr(wordkin.load(name, models), question)(**arguments).model_dump()
        for name, question, arguments in QUESTIONS
        if name in catalog.names(models)
    ]


def leaves(value, path=""):
    """Every number and name by its path. Sentences for people may be reworded."""
    if isinstance(value, dict | list):
        pairs = value.items() if isinstance(value, dict) else enumerate(value)
        return {at: leaf for key, v in pairs for at, leaf in leaves(v, f"{path}/{key}").items()}
    return {} if path.endswith(("/note", "/definition")) else {path: value}


def interface():
    def flags(command, name):
        yield from (f"{name} {flag}" for p in command.params for flag in p.opts + p.secondary_opts)
        for inner, subcommand in getattr(command, "commands", {}).items():
            yield from flags(subcommand, f"{name} {inner}")

    functions = {name: getattr(wordkin, name) for name in ("build", "load", "update")}
    functions |= {f"Space.{name}": f for name, f in vars(Space).items() if name[0] != "_"}
    arguments = [
        f"{name}: {p.name}" + (f" at {place}" if p.kind is p.POSITIONAL_OR_KEYWORD else "")
        for name, function in functions.items()
        for place, p in enumerate(inspect.signature(function).parameters.values())
    ]
    return sorted([*wordkin.__all__, *arguments, *flags(get_command(make_app()), "wordkin")])


def test_the_current_format_has_a_sample():
    assert HERE / f"format-{FORMAT_VERSION}" in FORMATS


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_a_released_model_answers_as_it_did(folder):
    for name in catalog.names(folder / "models"):
        verify(wordkin.load(name, folder / "models").stored.folder)
    then = leaves(json.loads((folder / "answers.json").read_bytes()))
    now = leaves(answers(folder / "models"))
    assert {path: now.get(path, "gone") for path in then} == pytest.approx(then, abs=2e-6)


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_a_released_model_can_be_updated(folder, tmp_path):
    models = shutil.copytree(folder, tmp_path / "copy") / "models"
    old = wordkin.load("words", models)
    (tmp_path / "more.txt").write_text("The hot tea.")
    new = wordkin.update("words", tmp_path / "more.txt", models)
    assert new.pmi("hot", "tea").count == old.pmi("hot", "tea").count + 1


def test_no_flag_function_or_argument_has_gone():
    assert set(json.loads(INTERFACE.read_bytes())) - set(interface()) == set()


if __name__ == "__main__":
    INTERFACE.write_text(json.dumps(interface(), indent=0) + "\n")
    if not (sample := HERE / f"format-{FORMAT_VERSION}").exists():
        with tempfile.TemporaryDirectory() as scratch:
            corpus, models = Path(scratch, "themes.txt"), sample / "models"
            corpus.write_text(themed_text(32))
            wordkin.build(corpus, "words", models, dim=8, sentence_counts=True, updatable=True)
            wordkin.build(corpus, "documents", models, dim=8, recipe="lsa")
            wordkin.build(corpus, "kept", models, dim=8, keep_documents=True)
            wordkin.build(corpus, "primed", models, dim=8, prior="words")
        (sample / "answers.json").write_text(json.dumps(answers(models), indent=1) + "\n")
