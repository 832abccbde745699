import numpy as np
import pytest

from tests.corpora import NOUNS, themed_text
from tests.query.worked import scored
from wordkin.pipeline.prior.slurs import offensive_test
from wordkin.text.look_alikes import edges, look_alike

JOINED = """\
She fed both cats and dogs. Is it a cat or a dog? The cat, dog and fox were fed.
He chased the cat.
And the dog was petted.
"""


@pytest.fixture(scope="module")
def varied(build_text):
    """Two animals are identifiers, and one is mostly plural."""
    text = themed_text().replace("goat", "goat_id").replace("sheep", "sheep_id")
    text = text.replace("a horse", "a horses").replace("tame horse", "tame horses")
    text += "\nShe fed the cats and petted the dogs.\n" * 20 + JOINED
    return build_text(text, dim=16, phrases=False)


def test_a_list_starts_with_the_word_s_own_kind(space):
    for nouns in NOUNS.values():
        for noun in nouns:
            assert set(scored(space.similar(noun, 7).neighbors)) == set(nouns) - {noun}


def test_identifiers_stay_out_of_a_plain_word_s_list_and_keep_their_own(varied):
    assert "goat_id" in scored(varied.similar("fox", forms="all").neighbors)
    assert not {"goat_id", "sheep_id"} & set(scored(varied.similar("fox", 99).neighbors))
    assert "sheep_id" in scored(varied.similar("goat_id").neighbors)


def test_a_singular_has_singulars_with_their_own_cosines(varied):
    found = scored(varied.similar("fox").neighbors)
    assert found["horse"] == pytest.approx(varied.similarity("fox", "horse").score, abs=2e-6)


def test_joinings_are_counted_for_all_forms_within_a_unit(build_text, tmp_path):
    (tmp_path / "glossary.csv").write_text("cat,dog,opposite")
    text = themed_text(40) + "\nShe fed the cats and petted the dogs.\n" * 20 + JOINED
    space = build_text(text, dim=16, phrases=False, glossary=tmp_path / "glossary.csv")
    assert space.explain("dogs", "cat").evidence.joined == 2


def test_look_alikes_share_a_start_or_an_end():
    pairs = ["gay gayle", "Black blackadder", "mail blackmail", "quickly quicksand"]
    pairs += ["black white", "cat bobcat", "nation station", "car cat"]
    a, b = (edges(list(side)) for side in zip(*map(str.split, pairs), strict=True))
    assert np.array_equal(look_alike(a, b), look_alike(b, a))
    assert look_alike(a, b).tolist() == [True] * 4 + [False] * 4


def test_general_words_lose_obscenities_and_keep_neutral_names():
    english, german = offensive_test("en"), offensive_test("de")
    assert english("fucking") and english("Bitches") and german("fucking")
    assert not any(map(english, ["gay", "lesbians", "period", "assess", "jew", "black"]))
    assert not german("dick")
