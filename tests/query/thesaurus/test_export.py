import csv

import numpy as np
import pytest
from typer.testing import CliRunner

import wordkin
from tests.corpora import themed_text
from wordkin.cli.main import make_app
from wordkin.errors import InputError, Unanswerable
from wordkin.pipeline.importing import import_vectors
from wordkin.pipeline.runtime.resources import Resources
from wordkin.query.texts.compare import compare
from wordkin.query.thesaurus.expand import expand
from wordkin.query.thesaurus.export import Link, csv_lines, solr_lines
from wordkin.readers.glossary import read_glossaries


def export(space, *flags):
    models = str(space.stored.folder.parent.parent)
    command = ["export", space.stored.name, "--models", models, "--output", "-", *flags]
    done = CliRunner().invoke(make_app(), command, catch_exceptions=False)
    return done.stdout.splitlines()


def rules(space, *flags):
    comment, *lines = export(space, "--format", "synonyms", *flags)
    assert comment.startswith("# ") and space.label in comment
    return {word: terms.split(", ") for word, terms in (line.split(" => ") for line in lines)}


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    """Pairs of words that share an axis."""
    words = ["e41", "e42", "the", "--", "sofa", "couch", "rock", "stone"]
    vectors = np.repeat(np.eye(4, dtype=np.float32), 2, axis=0)
    folder = tmp_path_factory.mktemp("imported")
    return wordkin.load(import_vectors(words, vectors, "pairs", Resources(models=folder)))


def test_rules_keep_their_word_and_lead_only_to_what_the_corpus_has(corrected):
    assert rules(corrected, "--min-confidence", "1") == {
        "cat": ["cat", "tea"],
        "tea": ["tea", "cat"],
        "orv": ["orv", "off-road vehicle"],
        "off-road vehicle": ["off-road vehicle", "orv"],
        "moggy": ["moggy", "cat"],
        "big rig": ["big rig", "truck"],
    }


def test_no_rule_has_a_rejected_pair_an_opposite_or_a_sibling(corrected):
    found = rules(corrected, "--min-confidence", "0", "--k", "50")
    for a, b in [("dog", "wolf"), ("bus", "truck"), ("cello", "violin")]:
        assert b not in found.get(a, []) and a not in found.get(b, [])


def test_filters_spare_the_glossary_s_pairs(corrected):
    assert set(rules(corrected, "--min-count", "9999")) == {"cat", "tea", "moggy", "big rig"}


def test_syntax_is_escaped_and_terms_that_analysers_drop_are_left_out(space):
    pairs = [("x,b", "c=>d"), ("#tag", "back\\slash"), ("bank of england", "boe")]
    assert list(solr_lines(space, [Link(*pair, "synonym", 1) for pair in pairs]))[1:] == [
        r"x\,b => x\,b, c\=>d",
        r"\#tag => \#tag, back\\slash",
    ]


def test_the_csv_is_a_glossary_of_the_same_pairs(corrected, tmp_path):
    lines = export(corrected, "--format", "csv", "--min-confidence", "1")
    (tmp_path / "review.csv").write_text("\n".join(lines))
    rows = read_glossaries([tmp_path / "review.csv"], corrected.tokenizer)
    assert {(frozenset(row[:2]), row.relation) for row in rows} == {
        (frozenset(["orv", "off-road vehicle"]), "abbreviation"),
        (frozenset(["cat", "tea"]), "synonym"),
        (frozenset(["cat", "moggy"]), "synonym"),
        (frozenset(["truck", "big rig"]), "synonym"),
    }


@pytest.mark.parametrize("term", ["=1+1", "-v", "@home", "1e5", "true", "sept2"])
def test_a_spreadsheet_takes_no_cell_for_a_formula_a_number_or_a_date(space, term):
    _, line = csv_lines(space, [Link(term, "cat", "synonym", 1)])
    assert next(csv.reader([line]))[:2] == [f"'{term}", "cat"]


def test_an_imported_model_is_scored_for_the_export(imported):
    found = rules(imported, "--min-confidence", "0")
    assert found["sofa"][:2] == ["sofa", "couch"] and not {"e41", "the", "--"} & set(found)
    assert rules(imported, "--min-confidence", "0", "--digits")["e41"][:2] == ["e41", "e42"]


def test_a_model_without_counts_answers_all_but_min_count(imported):
    (couch,) = expand(imported, "sofa").terms[0].related
    assert (couch.word, couch.count) == ("couch", None)
    assert compare(imported, "sofa", "couch").score > compare(imported, "sofa", "rock").score
    with pytest.raises(Unanswerable, match="no counts"):
        rules(imported, "--min-count", "5")


def test_refusals(corrected, build_text):
    for flag, value in [("k", "0"), ("min-score", "nan"), ("min-confidence", "2")]:
        with pytest.raises(InputError, match=flag.replace("-", "_")):
            rules(corrected, f"--{flag}", value)
    with pytest.raises(Unanswerable, match="--dim"):
        rules(build_text(themed_text(8), recipe="ppmi", dim="none"))
