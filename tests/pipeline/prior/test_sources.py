import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

import wordkin
from tests.encoders import require_hub
from tests.priors import KNOWLEDGE, nearest
from tests.serving import WORDKIN, environment
from wordkin.errors import InputError
from wordkin.pipeline.prior.frequencies import general_frequencies, unfolded
from wordkin.pipeline.runtime.progress import Progress
from wordkin.store import catalog

SMALL = {"phrases": False, "dim": 16, "max_vocab": 1500}


class Notes(Progress):
    def __init__(self):
        super().__init__()
        self.text = ""

    def show_note(self, message):
        self.text += message


def test_an_encoder_runs_once_for_each_word_and_again_if_it_changes(corpus, encoder, tmp_path):
    def build():
        notes = Notes()
        space = wordkin.build(corpus, "m", tmp_path / "m", prior=encoder, progress=notes, **SMALL)
        return space, notes.text

    (first, said), (second, said_again) = build(), build()
    assert "Encoding 1,500 words" in said and "Encoding" not in said_again
    assert first.manifest.space_id == second.manifest.space_id
    assert first.vector("train").count == 0
    assert set(nearest(first, "train")) <= set(KNOWLEDGE["vehicles"])
    assert first.manifest.prior.name == first.manifest.recipe.prior.source == "tiny-encoder"
    assert str(tmp_path) not in (first.stored.folder / "manifest.json").read_text()

    with (encoder / "tokenizer.json").open("a") as file:
        file.write("\n")
    third, said = build()
    assert "Encoding 1,500 words" in said
    assert third.manifest.prior.revision != first.manifest.prior.revision


def test_a_broken_encoder_or_cache_is_named(encoder, tmp_path, cache):
    def build():
        return wordkin.build(None, "m", tmp_path / "m", prior=encoder, **SMALL)

    database = cache / f"{build().manifest.prior.revision}.sqlite"
    with closing(sqlite3.connect(database)) as connection:
        assert connection.execute("SELECT count(*) FROM vectors").fetchone() == (1500,)
    database.write_text("no database" * 100)
    with pytest.raises(InputError, match="WORDKIN_CACHE"):
        build()
    (encoder / "model.onnx").write_text("no graph")
    with pytest.raises(InputError, match="tiny-encoder cannot be run"):
        build()
    assert len(catalog.versions(tmp_path / "m", "m")) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"prior": "knwon"}, r"no prior 'knwon'.*known"),
        ({"prior": "."}, "neither a wordkin model nor an encoder"),
        ({"prior_weight": 0.3}, "needs --prior"),
        ({"reranker": "none"}, "--reranker needs --prior"),
        ({"prior": "known", "reranker": "nowhere"}, "no reranker 'nowhere'"),
        ({"prior": "known", "prior_weight": 2}, "weight"),
        ({"prior": "known", "dim": "none"}, "dense vectors"),
    ],
)
def test_mistaken_options_are_refused(corpus, prior_models, options, message):
    with pytest.raises(InputError, match=message):
        wordkin.build(corpus, "refused", prior_models, **options)
    assert "refused" not in catalog.names(prior_models)


def test_a_failed_download_says_what_it_needed_and_publishes_nothing(corpus, tmp_path):
    offline = environment() | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "hub")}
    command = [*WORDKIN, "build", corpus, "--name", "m", "--prior", "general", "--language", "de"]
    done = subprocess.run(command, env=offline, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "multilingual-MiniLM" in done.stderr and "tokenizer.json" in done.stderr
    assert not (tmp_path / "models").exists()


def test_an_encoder_is_kept_once_and_a_copied_version_needs_nothing_else(corpus, encoder, tmp_path):
    models = tmp_path / "models"
    first = wordkin.build(corpus, "a", models, prior=encoder, updatable=True, **SMALL)
    (tmp_path / "more.txt").write_text("The hot tea.")
    updated = wordkin.update("a", tmp_path / "more.txt", models)
    derived = wordkin.build(corpus, "b", models, prior="a", **SMALL)
    graphs = [path.stat().st_ino for path in models.glob("*/*/encoder.graph.npy")]
    assert len(graphs) == 3 and len(set(graphs)) == 1
    assert first.encoder is updated.encoder is derived.encoder

    copy = shutil.copytree(first.stored.folder, tmp_path / "elsewhere/a/v1")
    for folder in (models, encoder):
        shutil.rmtree(folder)
    lion, cat, bus = wordkin.load(copy).encoder.encode(["lion", "cat", "bus"])
    assert lion @ cat > 0.7 > lion @ bus


def test_a_damaged_encoder_is_not_passed_on(encoder, tmp_path):
    first = wordkin.build(None, "m", tmp_path / "m", prior=encoder, **SMALL)
    with (first.stored.folder / "encoder.graph.npy").open("r+b") as file:
        file.seek(-9, 2)
        file.write(b"?")
    assert wordkin.build(None, "m", tmp_path / "m", prior=encoder, **SMALL).encoder.dim == 24


def test_general_words_are_spelt_as_a_text_would_spell_them():
    import wordfreq

    assert general_frequencies("is")["og"] == pytest.approx(
        wordfreq.word_frequency("og", "is"), 0.01
    )
    assert general_frequencies("tlh") == {}
    assert [unfolded(word, "de") for word in ("strasse", "wasser")] == ["straße", "wasser"]
    assert unfolded("φορέσ", "el") == "φορές"


def test_the_real_encoder_knows_english(tmp_path):
    require_hub()
    space = wordkin.build(None, "english", tmp_path / "m", prior="general", max_vocab=1500)
    assert space.manifest.prior.revision.startswith("c9a2bfe")
    assert space.reranker.score("pets", ["Cats and dogs", "Tax law"]).argmax() == 0
    assert "large" in nearest(space, "big") and "buy" in nearest(space, "sell")
    assert space.analogy("man", "father", "woman").answers[0].word == "mother"
