import numpy as np
import pytest

from tests.query.worked import imported, scored

VARIANTS = [
    "cheap cheaper cheapest cheaply cheapness",
    "car cars car's",
    "care cared caring cares",
    "run runs running",
    "happy happier happily",
    "city cities",
    "box boxes",
    "knife knives",
    "woman women",
    "go goes going",
    "colour color colors coloured",
    "organise organize organizing",
    "centre center centers",
    "e-mail email e-mails",
    "café cafe cafés",
]
LOOK_ALIKES = [
    "car carriage card cart care caring career",
    "iran iraq",
    "austria australia",
    "sulfate sulfite",
    "desert dessert",
    "mother brother",
    "four for",
    "hat hated",
    "1990 1991 19900",
    "3.14 314",
    "c c++ c#",
]
FILLERS = [f"w{number}" for number in range(100)]


def alike(folder, words):
    """A model in which the earlier of two words is the closer to the first."""
    angles = np.linspace(0, 1.5, len(words))
    return imported(folder, np.column_stack([np.cos(angles), np.sin(angles)]), words)


def kept(space, word, others):
    return list(
        scored(space.similar(word, 500, candidates=others, exclude_variants=True).neighbors)
    )


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    words = dict.fromkeys(" ".join(VARIANTS + LOOK_ALIKES).split())
    return alike(tmp_path_factory.mktemp("english"), [*FILLERS, *words])


@pytest.mark.parametrize("family", VARIANTS)
def test_forms_of_one_word_are_left_out_both_ways(english, family):
    word, *forms = family.split()
    assert kept(english, word, forms) == []
    assert [kept(english, form, [word]) for form in forms] == [[]] * len(forms)


@pytest.mark.parametrize("words", LOOK_ALIKES)
def test_look_alikes_stay(english, words):
    word, *others = words.split()
    assert sorted(kept(english, word, others)) == sorted(others)


def test_a_rare_typo_is_a_respelling(tmp_path):
    space = alike(tmp_path, ["receive", "deceive", *FILLERS, "recieve"])
    assert kept(space, "receive", ["recieve", "deceive"]) == ["deceive"]


def test_the_list_is_filled_up_past_the_stored_neighbours(tmp_path):
    respellings = [f"ch{'-' * m}ea{'-' * n}p" for m in range(1, 10) for n in range(1, 10)]
    space = alike(
        tmp_path, ["cheap", "cheaper", *respellings, "inexpensive", "affordable", *FILLERS]
    )
    found = space.similar("cheap", 2, exclude_variants=True).neighbors
    assert list(scored(found)) == ["inexpensive", "affordable"]


def test_an_analogy_can_leave_out_its_own_words_forms(tmp_path):
    vectors = [[1, 0, 0], [1, 1, 0], [0, 0, 1], [0, 1, 1], [0.1, 1, 1], [0.3, 1, 1]]
    words = ["man", "king", "woman", "kings", "women", "queen"]
    space = imported(tmp_path, vectors, words)
    assert space.analogy("man", "king", "woman", 1, forms="all").answers[0].word == "kings"
    answers = space.analogy("man", "king", "woman", forms="all", exclude_variants=True).answers
    assert [answer.word for answer in answers] == ["queen"]
