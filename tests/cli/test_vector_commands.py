"""evaluate, import, export and inspect, as they are typed."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from gensim.models import KeyedVectors

import wordkin
from wordkin.cli.main import main
from wordkin.errors import Unanswerable
from wordkin.query.vectors.sparse import as_matrix

CASED = "Paris 1 0 0\nRome 0.9 0.1 0\nparis 0 1 0\nNew_York 0.8 0 0.3\nParis 5 5 5\n"


@pytest.fixture
def run(capsys, models, tmp_path, monkeypatch):
    """Standard output of a command that is run in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WORDKIN_MODELS", str(models))
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def run(command, *more):
        with pytest.raises(SystemExit) as ending:
            main([*command.split(), *map(str, more)])
        output = capsys.readouterr().out
        return ending.value.code or output

    return run


def test_evaluate_prints_tables_or_json(run, tmp_path):
    (tmp_path / "pairs").write_text("cat dog 9\ncat truck 1\ncat zebra 5\n")
    (tmp_path / "questions").write_text(": a\ncat dog tea zebra\n: gram1\ncat dog tea milk\n")
    pairs, questions = json.loads(run("evaluate themes pairs questions --json"))["results"]
    assert (pairs["pairs"], pairs["scored"], pairs["spearman"]) == (3, 2, pytest.approx(1))
    assert (questions["semantic"]["add"], questions["total"]["coverage"]) == (None, 0.5)
    plain = json.loads(run("evaluate themes questions --forms all --json"))["results"][0]
    assert (questions["forms"], plain["forms"]) == ("grouped", "all")
    table = run("evaluate themes --similarity pairs --analogy questions")
    rows = [line.split() for line in table.splitlines()]
    assert ["pairs", "3", "2", "66.7%", "1.000"] in rows
    assert ["semantic", "1", "0", "0.0%", "-", "-"] in rows
    assert json.loads(run("evaluate themes pairs --infer --json"))["results"][0]["scored"] == 3
    assert json.loads(run("evaluate themes pairs --metric js --json"))["results"][0]["spearman"] > 0


def test_an_import_is_a_model_without_counts(run, tmp_path):
    (tmp_path / "glove.txt").write_text(CASED)
    assert "4 words" in run("import glove.txt --name cities --models m --phrase-joiner _")
    space = wordkin.load("cities", tmp_path / "m")
    assert [found.word for found in space.similar("Paris", 2).neighbors] == ["Rome", "New York"]
    assert space.similar("paris", 1).word == "paris"
    with pytest.raises(Unanswerable, match="import"):
        space.pmi("Paris", "Rome")
    report = run("inspect cities --models m")
    assert "imported vectors" in report and "'Paris', line 5" in report
    assert "no spectrum" in run("inspect cities --models m --plot a.png")


def test_an_export_piped_into_an_import_keeps_the_vectors(models, space, tmp_path):
    command = [sys.executable, "-m", "wordkin"]
    export = [*command, "export", "themes", "--format", "word2vec-binary", "--output", "-"]
    piped = subprocess.run([*export, "--models", models], capture_output=True, check=True).stdout
    importing = [*command, "import", "-", "--name", "copy", "--models", tmp_path]
    subprocess.run(importing, input=piped, capture_output=True, check=True)
    copy, original = wordkin.load("copy", tmp_path).stored, space.stored
    assert copy.vocabulary.words == original.vocabulary.words
    np.testing.assert_allclose(copy.vectors.unit, original.vectors.unit, atol=1e-6)
    np.testing.assert_allclose(copy.vectors.lengths, original.vectors.lengths, rtol=1e-6)


def test_gensim_finds_the_same_neighbours_in_an_export(run, space, tmp_path):
    run("export themes --format word2vec --output themes.txt")
    loaded = KeyedVectors.load_word2vec_format(tmp_path / "themes.txt")
    expected = {found.word: found.score for found in space.similar("cat", 7).neighbors}
    assert dict(loaded.most_similar("cat", topn=7)) == pytest.approx(expected, abs=1e-5)


def test_inspect_gives_shares_of_the_whole_matrix(run, build_text, corpus):
    model = build_text(corpus.read_text(), recipe="ppmi", dim=4).stored
    values = np.linalg.svd(as_matrix(model.weighted).toarray(), compute_uv=False)
    command = ("inspect", model.label, "--models", model.folder.parent.parent)
    found = json.loads(run(*command, "--json"))
    at_cut = found["spectrum"]["components"][3]
    assert at_cut == pytest.approx(
        {
            "k": 4,
            "value": values[3],
            "squared_share": np.sum(values[:4] ** 2) / np.sum(values**2),
            "unsquared_share": values[:4].sum() / values.sum(),
        },
        rel=1e-3,
    )
    arrays = [path for path in model.folder.iterdir() if path.suffix != ".json"]
    assert found["size"] == sum(found["parts"].values()) == sum(p.stat().st_size for p in arrays)
    report = run(*command)
    (cut,) = (line.split() for line in report.splitlines() if line.endswith("<- cut"))
    assert cut[2:4] == [f"{at_cut['squared_share']:.1%}", f"{at_cut['unsquared_share']:.1%}"]
    assert f"{model.manifest.mutual_information:.4f} bits" in report and "weighting ppmi" in report


@pytest.mark.parametrize(
    ("change", "said", "drawn"),
    [
        ({"unsquared_total_is_estimate": True}, "an estimate", "unsquared, estimated"),
        ({"unsquared_total": None}, "unknown", "cut at K = 16"),
        ({"criterion": "elbow", "convention": "squared"}, "chosen by elbow", "16, by elbow"),
    ],
)
def test_inspect_says_and_draws_how_far_to_trust_the_spectrum(
    run, space, tmp_path, change, said, drawn
):
    manifest = space.stored.manifest.model_dump(mode="json")
    manifest["spectrum"] |= change
    (tmp_path / "m/v").mkdir(parents=True)
    (tmp_path / "m/v/manifest.json").write_text(json.dumps(manifest))
    assert said in run("inspect m@v --models . --plot spectrum.svg")
    assert drawn in "".join(ElementTree.parse(tmp_path / "spectrum.svg").getroot().itertext())


def test_a_plot_is_a_png_or_names_its_extra(run, tmp_path, monkeypatch):
    run("inspect themes --plot spectrum.PNG")
    assert (tmp_path / "spectrum.PNG").read_bytes().startswith(b"\x89PNG")
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "[plot]" in run("inspect themes --plot spectrum.png")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("evaluate themes", "at least one test set"),
        ("evaluate themes gone.txt", "gone.txt does not exist"),
        ("evaluate absent bad.txt", "no model 'absent'"),
        ("import bad.txt --name new --models m", "line 2 has 1 values"),
        ("import bad.txt --name ../new --models m", "cannot name a model"),
        ("export themes --output no/folder.txt", "cannot be written"),
        ("export themes --output a --k 3", "--k does not apply to --format word2vec"),
        ("export themes --output a --format synonyms --normalize", "--normalize does not apply"),
        ("export themes --output a --format synonyms --k 0", "at least 1"),
        ("export themes --output - --format npy", "two files"),
        ("inspect themes --plot a.jpg", ".png or .svg"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(run, tmp_path, command, message):
    (tmp_path / "bad.txt").write_text("a 1 2\nb 1\n")
    error = run(command)
    assert error.startswith("error: ") and message in error and "\n" not in error
    assert [path.name for path in tmp_path.iterdir()] == ["bad.txt"]


def test_a_file_whose_name_is_not_utf8_is_still_reported(run, tmp_path):
    try:
        (tmp_path / "caf\udce9").write_text("cat dog 9\ncat truck 1\n")
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    assert json.loads(run("evaluate themes caf\udce9 --json"))["results"][0]["file"] == "caf?"
    assert "caf?" in run("evaluate themes caf\udce9")


def test_import_reads_one_language_and_past_a_bad_byte(run, tmp_path):
    (tmp_path / "concepts").write_bytes(b"/c/en/cat 1 0\n/c/tr/\xc4\xb1rmak 0 1\n/c/tr/\xff 1 1\n")
    command = "import concepts --name c --models own --language TR"
    assert "line 3 is not utf-8" in run(command)
    run(command, "--encoding-errors", "replace")
    space = wordkin.load("c", tmp_path / "own")
    assert space.entries == ["ırmak", "\ufffd"]
    assert space.find("IRMAK") == 0
