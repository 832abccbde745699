import pytest

from tests.corpora import NOUNS, themed_text
from wordkin.errors import InputError, Unanswerable
from wordkin.query.thesaurus.expand import expand

PLAIN = {"dim": 16, "phrases": False, "opposites": False}  # or a theme's nouns would be siblings


@pytest.fixture(scope="module")
def space(build_text):
    return build_text(themed_text(), **PLAIN)


def related(space, query, **options):
    terms = expand(space, query, **options).terms
    return {term.word: [other.word for other in term.related] for term in terms}


def test_each_word_gets_its_own_kind_best_first(space):
    query = "The Cat and the zorblax"
    the, cat, _, zorblax = expand(space, query, k=4).terms
    assert query[cat.start : cat.end] == "Cat"
    assert (the.known, the.related, zorblax.known, zorblax.related) == (True, [], False, [])
    assert len({other.word for other in cat.related} & set(NOUNS["animals"]) - {"cat"}) == 4
    weights = [other.weight for other in cat.related]
    assert weights == sorted(weights, reverse=True)
    for other in cat.related:
        assert 0 < other.weight <= 1
        assert other.similarity == pytest.approx(
            space.similarity("cat", other.word).score, abs=1e-5
        )
        assert other.count == space.tokenizer.words(themed_text()).count(other.word)
        assert other.fit is None


def test_the_rest_of_the_query_chooses_the_sense(build_text):
    space = build_text(themed_text().replace("wolf", "jaguar").replace("jeep", "jaguar"), **PLAIN)
    assert set(related(space, "jaguar fox", k=3)["jaguar"]) < set(NOUNS["animals"]) - {"fox"}
    assert set(related(space, "jaguar truck", k=3)["jaguar"]) < set(NOUNS["vehicles"]) - {"truck"}
    best = expand(space, "jaguar truck").terms[0].related[0]
    assert best.fit == pytest.approx(space.similarity("truck", best.word).score, abs=1e-5)


def test_a_long_query_expands_every_word(space):
    nouns = [noun for theme in NOUNS.values() for noun in theme[:3]]
    found = related(space, " ".join(nouns), k=1)
    for theme in NOUNS.values():
        assert all(found[noun][0] in theme[3:] for noun in theme[:3])


def test_thresholds(space):
    others = expand(space, "cat", k=50).terms[0].related
    bar = (others[2].similarity + others[3].similarity) / 2
    assert related(space, "cat", min_score=bar)["cat"] == [other.word for other in others[:3]]
    most = max(other.count for other in others)
    frequent = [other.word for other in others if other.count == most]
    assert related(space, "cat", min_count=most)["cat"] == frequent


def test_tokens_with_digits_are_left_alone(build_text):
    space = build_text(themed_text().replace("cat", "e41").replace("dog", "e42"), **PLAIN)
    assert related(space, "e41") == {"e41": []}
    assert not {"e41", "e42"} & set(related(space, "fox")["fox"])
    assert "e42" in related(space, "e41", digits=True)["e41"]


def test_a_capital_makes_no_function_word_a_term(build_text):
    space = build_text(themed_text().replace("She", "The"), **PLAIN, keep_case=True)
    the, cat = expand(space, "The cat").terms
    assert (the.word, the.known, the.function_word, the.related) == ("The", True, True, [])
    assert cat.related


def test_opposites_siblings_and_rejected_pairs_are_not_offered(corrected, space):
    for word, other in [("bus", "truck"), ("cello", "violin"), ("dog", "wolf")]:
        assert other in related(space, word)[word]
        assert other not in related(corrected, word, k=50)[word]


def test_an_opposite_is_not_aligned(corrected, space):
    assert space.rank("bus", ["truck"]).results[0].aligned
    assert not corrected.rank("bus", ["truck"]).results[0].aligned


def test_abbreviations_and_the_glossary_s_synonyms_come_first(corrected):
    found = related(corrected, "an off-road vehicle, a big rig and a cat", k=2)
    assert (found["off-road vehicle"][0], found["big rig"]) == ("orv", ["truck"])
    assert set(found["cat"]) == {"moggy", "tea"}


def test_each_word_is_offered_in_one_form(build_text):
    space = build_text(themed_text().replace("dog", "cats").replace("wolf", "foxes"), **PLAIN)
    found = related(space, "cat", k=50)["cat"]
    assert "cats" not in found
    assert len({"fox", "foxes"} & set(found)) == 1


def test_a_query_without_words_has_no_terms(space):
    assert expand(space, " ?! ").terms == []


def test_refusals(space, build_text):
    with pytest.raises(InputError, match="min_score"):
        expand(space, "cat", min_score=float("nan"))
    with pytest.raises(Unanswerable, match="--dim"):
        expand(build_text(themed_text(8), recipe="ppmi", dim="none"), "cat")
