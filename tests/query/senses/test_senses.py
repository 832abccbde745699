"""Clusters, senses and inferred words, on text whose themes are known."""

import numpy as np
import pytest
from scipy.cluster import hierarchy
from sklearn.metrics import adjusted_rand_score, silhouette_score

import wordkin
from tests.corpora import NOUNS, themed_text
from tests.serving import client
from wordkin.arrays import unit
from wordkin.query.senses import grouping

EVERY_NOUN = [noun for nouns in NOUNS.values() for noun in nouns]
SENSES = {
    "animal": ["She fed the hungry bass.", "They chased a wild bass and petted a dog."],
    "music": ["He tuned the wooden bass.", "She plucked a bass and played a harp."],
}


@pytest.fixture(scope="module")
def ambiguous(build_text):
    """In this model "bass" is both an animal and an instrument."""
    return build_text(themed_text(400).replace("wolf", "bass").replace("lute", "bass"), dim=16)


def members(answer):
    return {frozenset(member.word for member in group.words) for group in answer.groups}


def blobs(groups, size, noise):
    chance = np.random.default_rng(0)
    truth = np.arange(size) % groups
    return unit(
        chance.normal(size=(groups, 40))[truth] + chance.normal(0, noise, (size, 40))
    ), truth


def test_planted_groups_are_found_with_and_without_their_number():
    vectors, truth = blobs(7, 140, noise=0.8)
    assert adjusted_rand_score(truth, grouping.split(vectors, 7)) == 1
    assert adjusted_rand_score(truth, grouping.split_naturally(vectors, 30)) == 1


def test_the_silhouette_and_the_cut_equal_the_libraries():
    vectors, truth = blobs(5, 60, noise=3)
    expected = silhouette_score(vectors, truth, metric="cosine")
    assert grouping.silhouette(vectors, truth) == pytest.approx(expected)
    theirs = hierarchy.fcluster(hierarchy.linkage(vectors, "ward"), 6, "maxclust")
    assert adjusted_rand_score(theirs, grouping.cut(grouping.tree(vectors, "ward"), 6)) == 1


@pytest.mark.parametrize("groups", [1, 2, 5, 6])
def test_equal_vectors_still_fill_every_group(groups):
    assert len(set(grouping.split(unit(np.ones((6, 3))), groups))) == groups


@pytest.mark.parametrize("groups", [None, 4])
def test_nouns_fall_into_their_themes(space, groups):
    answer = space.cluster([*EVERY_NOUN, "CAT", "zzz"], groups=groups)
    assert members(answer) == set(map(frozenset, NOUNS.values()))
    assert answer.unknown_words == ["zzz"]
    assert answer.groups == space.cluster(EVERY_NOUN[::-1], groups=groups).groups
    for group in answer.groups:
        vectors = space.dense.unit[[space.ids[member.word] for member in group.words]]
        scores = [member.score for member in group.words]
        assert scores == sorted(scores, reverse=True)
        assert scores == pytest.approx(vectors @ unit(vectors.mean(axis=0)), abs=1e-5)
        assert group.label.split(", ") == [member.word for member in group.words[:3]]


def test_the_top_of_the_vocabulary_and_misspelt_words(space):
    assert set().union(*members(space.cluster(top=20))) == set(space.entries[:20])
    answer = space.cluster(["voilin", "cello", "cat", "dog"], groups=2, infer=True)
    assert members(answer) == {frozenset(["voilin", "cello"]), frozenset(["cat", "dog"])}
    assert members(space.cluster(["cat"])) == {frozenset(["cat"])}


def test_a_word_of_two_themes_has_a_sense_for_each(ambiguous):
    def themes(sense):
        near = {neighbor.word for neighbor in sense.neighbors}
        return {theme for theme, nouns in NOUNS.items() if near & set(nouns)}

    found = ambiguous.senses("bass", 3).senses
    assert sorted(map(sorted, map(themes, found))) == [["animals"], ["instruments"]]
    assert sum(sense.share for sense in found) == pytest.approx(1, abs=1e-5)
    for context in found[0].contexts:
        assert context.count == ambiguous.pmi("bass", context.word).count
    assert (
        len(ambiguous.senses("tea").senses)
        == len(ambiguous.senses("bass", max_senses=1).senses)
        == 1
    )


@pytest.mark.parametrize(
    ("text", "theme", "label"),
    [
        ("🐟 They groomed the furry bass.", "animals", "animal"),
        ("She practised on an antique BASS", "instruments", "music"),
    ],
)
def test_a_text_chooses_among_induced_and_given_senses(ambiguous, text, theme, label):
    induced = ambiguous.disambiguate("bass", text)
    assert induced.sense.label.split(", ")[0] in NOUNS[theme]
    assert induced.sense.label == ambiguous.senses("bass").senses[induced.sense.index].label
    given = ambiguous.disambiguate("bass", text, SENSES)
    assert given.sense.label == label
    assert given.evidence[0].word in ("groomed", "furry", "practised", "antique")
    for place in [*given.evidence, *given.occurrences]:
        assert text[place.start : place.end].lower() == place.word


def test_start_chooses_the_occurrence(ambiguous):
    text = "He fed the furry bass" + " and then" * 30 + " tuned the wooden bass"
    starts = (text.index("bass"), text.rindex("bass"))
    labels = [ambiguous.disambiguate("bass", text, SENSES, start=at).sense.label for at in starts]
    assert labels == ["animal", "music"]


def test_a_text_with_no_known_word_chooses_nothing(ambiguous):
    answer = ambiguous.disambiguate("bass", "Xyzzy bass!")
    assert (answer.sense, answer.evidence) == (None, [])
    assert "no other word" in answer.reason


def test_a_new_word_lands_among_those_used_alike(space):
    answer = space.infer("Zorbel", ["She tuned the wooden zorbel.", "He plucked a zorbel."], 5)
    assert {neighbor.word for neighbor in answer.neighbors} <= set(NOUNS["instruments"])
    assert (answer.word, answer.known, answer.occurrences) == ("zorbel", False, 2)
    cosines = space.dense.unit @ np.array(answer.vector)
    assert [n.score for n in answer.neighbors] == pytest.approx(np.sort(cosines)[:-6:-1], abs=1e-5)
    best = answer.substitutes[0]
    assert best.contexts[0].count == space.pmi(best.word, best.contexts[0].word).count


def test_a_known_word_is_placed_by_the_sentences_alone(space):
    answer = space.infer("cat", ["She sipped the hot cat and poured a cat."], 5)
    assert answer.known
    assert {neighbor.word for neighbor in answer.neighbors} <= set(NOUNS["drinks"])


@pytest.mark.parametrize(
    ("question", "arguments", "error", "message"),
    [
        ("cluster", {"words": []}, wordkin.InputError, "one or more"),
        ("cluster", {"words": ["cat"], "top": 3}, wordkin.InputError, "not both"),
        ("cluster", {"words": ["cat"], "groups": 2}, wordkin.InputError, "fewer groups"),
        ("cluster", {"words": ["catt"]}, wordkin.UnknownWord, "Did you mean cat"),
        ("cluster", {"top": 10**6}, wordkin.LimitExceeded, "5,000"),
        ("senses", {"word": "cat", "max_senses": 11}, wordkin.InputError, "from 1 to 10"),
        ("disambiguate", {"word": "cat", "text": "a", "start": 5}, wordkin.InputError, "no word"),
        ("disambiguate", {"word": "a", "text": "", "senses": {}}, wordkin.InputError, "two or"),
        ("infer", {"word": "x", "sentences": ["qq x"]}, wordkin.InputError, "no other word"),
        ("infer", {"word": "x", "sentences": ["a"] * 1001}, wordkin.LimitExceeded, "1,000"),
    ],
)
def test_bad_questions_say_why(space, question, arguments, error, message):
    with pytest.raises(error, match=message):
        getattr(space, question)(**arguments)


def test_the_routes_give_pythons_answers(ambiguous):
    questions = {
        "cluster": {"words": ["cat", "dog", "tea", "milk"], "groups": 2},
        "disambiguate": {"word": "bass", "text": "He fed a bass", "senses": SENSES, "k": 2},
        "infer": {"word": "zorbel", "sentences": ["She tuned a zorbel."], "k": 3},
    }
    models = ambiguous.stored.folder.parents[1]
    with client(models, default_model=ambiguous.stored.name) as http:
        for name, asked in questions.items():
            expected = getattr(ambiguous, name)(**asked).model_dump()
            assert http.post(f"/{name}", json=asked).json() == expected
        assert http.get("/senses?word=bass").json() == ambiguous.senses("bass").model_dump()
