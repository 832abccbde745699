import numpy as np
import pytest

import wordkin
from tests.corpora import zipf_text
from tests.query.worked import imported, scored
from wordkin.errors import Unanswerable, UnknownWord
from wordkin.evaluate.analogies import score_analogies
from wordkin.evaluate.sets import read_set
from wordkin.options import make_recipe
from wordkin.query.core.forms import form_table
from wordkin.text.language import Language


@pytest.mark.parametrize(
    ("language", "pairs", "meet"),
    [
        ("en", "go/went man/men try/tries big/bigger slow/slowly king/king's", True),
        ("en", "colour/colors organise/organized e-mail/emails café/cafes The/the", True),
        ("en", "news/new austria/australia iran/iraq car/card teach/teacher ear/early", False),
        ("en", "1990/1991 3.14/314 c/c++ e1041/e1042 then/the we'll/well boeing/being", False),
        ("de", "haus/häuser gehen/ging", True),
        ("ru", "ракета/ракетами", True),
        ("tlh", "e-mail/email", True),
        ("tlh", "cat/cats", False),
    ],
)
def test_which_words_a_language_takes_for_forms(language, pairs, meet):
    keys = Language(language).form_keys
    for a, b in (pair.split("/") for pair in pairs.split()):
        assert bool(keys(a) & keys(b)) == meet, (a, b)


def test_the_vectors_can_deny_what_the_stem_allows(tmp_path):
    vectors = np.random.default_rng(0).normal(size=(60, 50))
    vectors[1], vectors[2] = vectors[0] + 0.3 * vectors[1], -vectors[0]
    words = ["organ", "organs", "organize", *(f"w{n}" for n in range(57))]
    space = imported(tmp_path, vectors, words)
    assert form_table(space, ["organ"], ["organs", "organize", "organ's"]).tolist() == [
        [True, False, True]
    ]


def test_a_list_has_each_word_once_with_its_forms(english):
    neighbors = english.similar("cat", 4).neighbors
    assert {n.word: n.forms for n in neighbors} == {
        "dog": ["dogs"],
        "mouse": ["mice"],
        "goose": ["geese"],
        "horse": ["horses"],
    }
    for neighbor in neighbors:
        cosine = english.similarity("cat", neighbor.word).score
        assert neighbor.score == pytest.approx(cosine, abs=2e-6)


def test_all_is_the_exact_list(english):
    cosines = english.dense.unit @ english.dense.unit[english.ids["cat"]]
    found = english.similar("cat", 9, forms="all").neighbors
    assert [n.score for n in found] == pytest.approx(np.sort(cosines)[::-1][1:10], abs=2e-6)
    assert "cats" in scored(found)
    assert "forms" not in found[0].model_dump()


def test_only_the_default_recipe_groups_unasked(build_text, english_text):
    assert [make_recipe(name).forms for name in ("default", "ppmi", "lsa")] == [
        "grouped",
        "all",
        "all",
    ]
    textbook = build_text(english_text, recipe="ppmi", dim=12, unit="line")
    assert "cats" in scored(textbook.similar("cat", 14).neighbors)
    asked = textbook.similar("cat", 4, forms="grouped").neighbors
    assert {frozenset([n.word, *n.forms]) for n in asked} >= {frozenset(["mouse", "mice"])}
    assert "cats" not in scored(asked)


def test_a_short_list_starts_a_long_one_whether_stored_or_searched(build_text):
    space = build_text(zipf_text(lines=1500, words=600), dim=20)
    held_back = 0
    for word in space.entries[::40]:
        stored, searched = (list(scored(space.similar(word, k).neighbors)) for k in (10, 90))
        assert (len(searched), searched[:10]) == (90, stored)
        assert list(scored(space.similar(word, 3).neighbors)) == stored[:3]
        held_back += stored != list(scored(space.similar(word, forms="all").neighbors))
    assert held_back


def test_candidates_are_all_ranked_unless_groups_are_asked_for(english):
    ask = {"candidates": ["cats", "dog", "dogs"]}
    assert len(english.similar("cat", **ask).neighbors) == 3
    assert list(scored(english.similar("cat", forms="grouped", **ask).neighbors)) == ["dog"]


@pytest.mark.parametrize(
    "question",
    ["walk walked swim swam", "walk swim walked swam", "cat cats mouse mice", "dive dives go goes"],
)
@pytest.mark.parametrize("method", ["add", "mul"])
def test_an_analogy_about_forms_gives_the_form(english, question, method):
    *asked, form = question.split()
    answers = english.analogy(*asked, method=method).answers
    assert answers[0].word == form
    assert [a.score for a in answers[1:]] == sorted((a.score for a in answers[1:]), reverse=True)


def test_any_other_analogy_leaves_out_its_words_forms(english):
    assert "kings" in scored(english.analogy("cat", "car", "king", forms="all").answers)
    answers = english.analogy("cat", "car", "king").answers
    shown = [word for answer in answers for word in (answer.word, *answer.forms)]
    assert len(answers) == 10
    assert len(set(shown)) == len(shown)
    assert not {"kings", "cats", "cars"} & set(shown)


def test_evaluate_answers_as_the_route_does(english, tmp_path):
    asked = [("walk", "walked", "swim"), ("cat", "car", "king"), ("car", "cars", "goose")]
    lines = [" ".join([*q, english.analogy(*q).answers[0].word]) for q in asked]
    (tmp_path / "set.txt").write_text("\n".join([*lines, "walk walked swim swims"]))
    total = score_analogies(english, read_set(tmp_path / "set.txt")).total
    assert (total.scored, total.add_correct) == (4, 3)


def marks(space, word):
    return {n.word: n.opposite.model_dump() for n in space.similar(word).neighbors if n.opposite}


def test_opposites_are_marked_with_their_count(english):
    assert marks(english, "hot") == {"cold": {"joined": 4, "negated": False}}
    assert marks(english, "unfair") == {"fair": {"joined": 0, "negated": True}}


def test_opposites_can_be_left_out(english, build_text, english_text):
    found = scored(english.similar("hot", exclude_opposites=True).neighbors)
    assert (len(found), "warm" in found, "cold" in found) == (10, True, False)
    with pytest.raises(Unanswerable, match="--opposites"):
        build_text(english_text, dim=8, opposites=False).similar("hot", exclude_opposites=True)


def test_an_update_keeps_grouping(english_text, tmp_path):
    (tmp_path / "a.txt").write_text(english_text)
    (tmp_path / "b.txt").write_text("Neither hot nor cold.")
    options = {"dim": 24, "min_count": 1, "updatable": True, "unit": "line"}
    wordkin.build(tmp_path / "a.txt", "m", tmp_path / "models", **options)
    updated = wordkin.update("m", tmp_path / "b.txt", tmp_path / "models")
    found = updated.similar("hot", candidates=["cold"]).neighbors
    assert found[0].opposite.joined == 5


def test_an_explanation_leads_with_content_words(english):
    def shared(**options):
        return {evidence.context for evidence in english.explain("hot", "warm", **options).shared}

    assert shared() == {"tea", "today"}
    assert shared(contexts="all") == {"tea", "today", "the", "was"}
    apart = english.explain("hot", "cold", min_count=1)
    assert not {"hot", "cold"} & {e.context for e in apart.distinct_a + apart.distinct_b}


def test_a_sense_is_found_through_an_irregular_form(english):
    found = english.disambiguate("mouse", "They fed many mice.").occurrences
    assert [occurrence.word for occurrence in found] == ["mice"]


def test_variants_are_forms_and_rare_slips(tmp_path):
    words = ["receive", "deceive", "received", *(f"w{n}" for n in range(100)), "recieve"]
    space = imported(tmp_path, 1 + np.random.default_rng(0).random((len(words), 8)), words)
    found = space.similar("receive", 200, exclude_variants=True).neighbors
    assert set(words) - set(scored(found)) == {"receive", "received", "recieve"}


def test_a_form_is_no_answer_just_because_a_and_c_are_alike(tmp_path):
    person, male, female, royal, plural = np.eye(5)
    vectors = {
        "man": 2 * person + male,
        "woman": 2 * person + female,
        "king": royal + male,
        "queen": royal + female,
        "women": person + female + plural,
    }
    space = imported(tmp_path, list(vectors.values()), list(vectors))
    answers = space.analogy("man", "king", "woman", forms="grouped").answers
    assert [answer.word for answer in answers] == ["queen"]


def test_an_irregular_form_that_the_language_lacks_beats_one_that_fits_less(tmp_path):
    quality, good, bad, more, manner = np.eye(5)
    vectors = {
        "good": quality + good,
        "better": quality + good + more,
        "bad": quality + bad,
        "badly": quality + bad + manner + 0.3 * more,
        "wurse": quality + bad + more,
    }
    space = imported(tmp_path, list(vectors.values()), list(vectors))
    assert space.analogy("good", "better", "bad", forms="grouped").answers[0].word == "wurse"


def test_a_rare_word_that_gives_way_stays_listed_in_its_best_form(tmp_path):
    male, female, royal, young, plural, other = np.eye(6)
    vectors = {"man": male, "woman": female, "king": royal + male}
    vectors |= {"queen": royal + female + 0.3 * other} | {f"w{n}": -royal for n in range(200)}
    vectors["princess"] = royal + female + 0.25 * young
    vectors["princesses"] = vectors["princess"] + 0.5 * plural
    space = imported(tmp_path, list(vectors.values()), list(vectors))
    answers = space.analogy("man", "king", "woman", 2, forms="grouped").answers
    assert [(a.word, a.forms) for a in answers] == [
        ("queen", []),
        ("princess", ["princesses"]),
    ]


def test_a_term_can_be_composed_without_guessing_at_typos(english):
    assert english.similarity("hot tea", "horses", infer="words").composed_of == ["hot", "tea"]
    assert english.similarity("hot tea", "horsess", infer=True).inferred
    for a, b in [("hot tea", "horsess"), ("hot horsess", "tea")]:
        with pytest.raises(UnknownWord, match="horsess"):
            english.similarity(a, b, infer="words")


def test_the_start_of_a_word_is_offered_its_completion(english):
    assert "monarch" in english.suggestions("mona")
