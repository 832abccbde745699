"""`wordkin start`: one real run with the Hub out of reach, and its parts in this process."""

import multiprocessing
import subprocess
from ctypes import c_bool
from pathlib import Path

import psutil
import pytest

import wordkin
from tests.corpora import themed_text
from tests.encoders import write_tiny_encoder
from tests.serving import WORDKIN, environment, has_ended, server, wait_until
from wordkin.cli.start import learning
from wordkin.cli.start.background import Reporter
from wordkin.cli.start.project import open_project
from wordkin.collection.activity import Activity
from wordkin.collection.drift import figures_of
from wordkin.collection.sync import FolderSync
from wordkin.options import make_recipe
from wordkin.store import catalog


@pytest.fixture
def notes(tmp_path):
    (folder := tmp_path / "my notes").mkdir()
    (folder / "themes.txt").write_text(themed_text(40))
    (folder / "refunds.md").write_text("# Refunds\n\nWe pay your money back within a week.")
    (folder / "glossary.csv").write_text("term,other,relation,text\ncat,tea,synonym,a note\n")
    return folder


def project(folder, models=None, name=None, language=None, prior=None):
    return open_project(folder, models, name, language, prior, {}, False)


def test_a_folder_is_served_followed_and_learnt_again(notes, tmp_path):
    offline = ("env", "HF_HUB_OFFLINE=1", f"HF_HUB_CACHE={tmp_path / 'hub'}")
    start, models = (*offline, *WORDKIN, "start", notes), tmp_path / "models"
    before = set(notes.rglob("*"))
    with server(models, command=(*start, "--allow-host", "Docs.example")) as running:
        http = running.http

        def found(query):
            answer = http.post("/documents/search", json={"query": query}).json()
            return [hit["id"] for hit in answer["documents"]]

        assert found("refund") == ["refunds.md"]
        assert http.get("/documents").json()["total"] == 2  # the glossary is none
        for host, status in {"localhost:1": 200, "docs.example": 200, "other.example": 403}.items():
            for path in ("/", "/words", "/documents"):
                assert http.get(path, headers={"Host": host}).status_code == status
        wait_until(lambda: "counts alone" in running.log)
        assert running.log.index("Downloading") < running.log.index("counts alone")
        assert running.url in running.log

        (notes / "refunds.md").write_text("# Refunds\n\nA zebra brings them.")
        (notes / "glossary.csv").write_text("term,other,relation\nzebra,cat,synonym\n")
        wait_until(lambda: found("zebra"))
        wait_until(
            lambda: "zebra" in str(http.get("/models/my-notes").json()["recipe"]["glossary"])
        )
        wait_until(lambda: http.get("/similar?word=zebra").is_success)

        again = subprocess.run(start, env=environment(models=models), capture_output=True)
        assert b"is following" in again.stderr
        children = psutil.Process(running.process.pid).children()
        running.process.kill()
        wait_until(lambda: all(map(has_ended, children)))
    assert set(notes.rglob("*")) == before


def test_the_prior_and_the_vectors_come_later_and_versions_do_not_pile_up(
    notes, tmp_path, corpus, monkeypatch
):
    monkeypatch.setattr(learning, "_RESTS_A_BUILD", 0)
    models, (heard, pipe) = tmp_path / "models", multiprocessing.Pipe(duplex=False)
    encoder = write_tiny_encoder(tmp_path / "encoder")
    wordkin.build(corpus, "small", models, prior=str(encoder), max_vocab=60, dim=8)
    sync = FolderSync(models, "my-notes", notes, recipe=make_recipe(), ignored=["glossary.csv"])

    def catch_up(learner):
        sync.run()
        return next(steps for steps in range(5) if not learner.step())

    with project(notes, models, prior=str(models / "small")) as first:
        sync.run()
        learning.Learner(first, Reporter(pipe, c_bool())).build_first()
    assert wordkin.load("my-notes", models).encoder is None
    with project(notes, models) as second:  # with the first one's flags
        learner = learning.Learner(second, Reporter(pipe, c_bool()))
        assert catch_up(learner) == 2
        assert figures_of(wordkin.load("my-notes", models)).unencoded == 0
        assert catch_up(learning.Learner(second, Reporter(pipe, c_bool()))) == 0
        (notes / "new.txt").write_text("A quokka.")
        (notes / "glossary.csv").write_text("term,other,relation\ncat,tea,nonsense\n")
        assert catch_up(learner) == 2
    space = wordkin.load("my-notes", models)
    assert space.vector("quokka") and space.manifest.recipe.glossary == (("cat", "tea", "synonym"),)
    assert len(catalog.versions(models, "my-notes")) == 2
    messages = []
    while heard.poll():
        messages.append(heard.recv())
    assert "glossary is not applied" in str(messages)
    assert any(one.total for one in messages if isinstance(one, Activity) and "Enc" in one.task)


def test_the_model_is_never_kept_in_the_folder(notes, tmp_path, monkeypatch):
    monkeypatch.chdir(notes)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    with project(Path()) as opened:
        assert opened.model.is_relative_to(tmp_path / "data")
    with pytest.raises(wordkin.InputError, match="lies inside"), project(notes, Path("models")):
        pass
    assert not (notes / "models").exists()


def test_no_other_model_is_taken_over(notes, tmp_path):
    (namesake := tmp_path / "other/my notes").mkdir(parents=True)
    names, models = [], tmp_path / "models"
    for folder in (notes, namesake, notes, namesake):
        with project(folder, models) as opened:
            names.append(opened.name)
    assert names[0] == "my-notes" != names[1] and names[:2] == names[2:]
    with pytest.raises(wordkin.InputError, match="another"), project(namesake, models, "my-notes"):
        pass
