import shutil

import pytest

import wordkin
from wordkin.errors import InputError


def listed(space, word, k=10, **options):
    return {n.word: (n.relation, n.confidence) for n in space.similar(word, k, **options).neighbors}


def test_an_abbreviation_and_its_long_form_lead_each_other_s_lists(corrected):
    assert listed(corrected, "ORV", 1) == {"off-road vehicle": ("abbreviation", 1)}
    assert listed(corrected, "Off-road vehicles", 1) == {"orv": ("abbreviation", 1)}
    assert corrected.explain("orv", "off-road vehicle").evidence.source == "definition"


def test_the_glossary_overrules_the_scorer_both_ways(corrected):
    assert listed(corrected, "cat", 1) == {"tea": ("synonym", 1)}
    assert listed(corrected, "tea", 1) == {"cat": ("synonym", 1)}
    assert listed(corrected, "truck", 99)["bus"] == ("opposite", 1)
    assert "bus" not in listed(corrected, "truck", 99, exclude_opposites=True)
    assert "violin" not in listed(corrected, "cello", 99, exclude_opposites=True)


def test_a_rejected_pair_is_only_in_the_exact_list(corrected):
    assert "wolf" not in listed(corrected, "dog", 99) and "dog" not in listed(corrected, "wolf")
    assert listed(corrected, "dog", forms="all")["wolf"] == ("related", 0)
    assert corrected.explain("dog", "wolf").evidence.reasons == ["The glossary rejects this pair."]


def test_a_term_alone_gets_a_row(corrected):
    assert corrected.vector("tame goat").count > 0
    assert corrected.find("tame fox") is None


def test_an_update_keeps_the_glossary_and_takes_more_of_it_without_text(corrected, tmp_path):
    shutil.copytree(corrected.stored.folder.parents[2], tmp_path, dirs_exist_ok=True)
    (tmp_path / "more.csv").write_text("dog,wolf,synonym\n")
    arguments = {"models": tmp_path / "models", "glossary": tmp_path / "more.csv"}
    updated = wordkin.update("corrected", **arguments)
    assert listed(updated, "dog", 1) == {"wolf": ("synonym", 1)}
    assert listed(updated, "cat", 1) == {"tea": ("synonym", 1)}
    with pytest.raises(InputError, match="a changed --glossary"):
        wordkin.update("corrected", **arguments)
