import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.corpora import themed_text
from wordkin.errors import InputError, LimitExceeded
from wordkin.query.ranking.rank import rank

WORDS = "the a zorblax quux quuxes gleep floob 42 , 😀"  # none has related words
texts = st.lists(st.sampled_from(WORDS.split()), max_size=25).map(" ".join)


def by_index(ranking):
    return sorted(ranking.results, key=lambda result: result.index)


def test_how_tall_finds_the_height(build_text):
    chance = random.Random(0)
    measures = "\n".join(
        f"{chance.choice(['metres', 'feet', 'storeys'])} {chance.choice(['tall', 'height'])} "
        f"{chance.choice(['above', 'rising', 'measured'])}\nwe climbed one stone tower yesterday"
        for _ in range(100)
    )
    space = build_text(f"{themed_text()}\n{measures}", dim=20)
    query = "How tall is the tower?"
    passages = [
        "The tower is in Paris.",
        "The tower was built in Paris.",
        {"id": "right", "text": "The tower has a height of 330 m."},
        "She fed the cat.",
    ]
    best = rank(space, query, passages).results[0]
    assert (best.index, best.id) == (2, "right")
    text = passages[2]["text"]
    assert ("tall", "height", "related") in [
        (query[q.start : q.end], text[p.start : p.end], link.kind)
        for link in best.aligned
        for q, p in [(link.query, link.passage)]
    ]


@given(texts, st.lists(texts, max_size=4))
def test_the_figures_agree_with_a_plain_computation(space, query, passages):
    ranking = rank(space, query, passages)
    assert [r.score for r in ranking.results] == sorted(r.score for r in ranking.results)[::-1]
    asked = {term.word: term.weight for term in ranking.terms if term.weight}
    weights = np.array(list(asked.values()))

    def match(term, word):
        return 1 if term == word else 0.875 * ({term, word} == {"quux", "quuxes"})

    for result, passage in zip(by_index(ranking), passages, strict=True):
        tokens = space.tokenizer.tokens(passage)
        table = np.zeros((len(asked), len(tokens) + 1))
        for row, term in zip(table, asked, strict=True):
            row[:-1] = [match(term, token.word) for token in tokens]
        starts = np.array([*(token.start for token in tokens), 0])
        counted = np.where(table < 1, 0.8 * table, 1)
        counts = counted @ np.where(starts < 110, 3, 1)
        bm25 = weights @ (counts / (counts + 1.5 * (0.5 + 0.5 * len(tokens) / 170)))
        expected = [
            weights @ table.max(axis=1),
            bm25,
            weights @ (counted / (1 + starts / 250)).max(1),
        ]
        assert [result.coverage, result.frequency, result.lead] == pytest.approx(expected, abs=1e-4)
        assert sum(result.shares.model_dump().values()) == pytest.approx(result.score, abs=1e-5)
        for link in result.aligned:
            assert passage[link.passage.start : link.passage.end] == link.passage.word
            assert link.match == match(link.query.word, link.passage.word)


def test_proximity_is_the_coverage_of_sixty_characters(space):
    gap = " and so on," * 6
    passages = [f"zorblax zorblax quux{gap} gleep", f"zorblax{gap} quux{gap} gleep"]
    found = by_index(rank(space, "zorblax quux gleep", passages))
    assert [result.proximity for result in found] == pytest.approx([2 / 3, 1 / 3], abs=1e-5)


def test_a_word_that_a_long_query_repeats_weighs_more(space):
    query = "zorblax, " * 4 + ", ".join(map(str, range(300)))
    first, second = rank(space, query, []).terms[:2]
    assert first.weight / second.weight == pytest.approx(3, rel=1e-3)


def test_a_long_passage_on_the_subject_beats_one_that_mentions_it(space):
    animals, vehicles = (block.replace("cat", "dog") for block in themed_text(2).split("\n\n"))
    passages = [f"{vehicles} A cat. {vehicles}", f"{vehicles} {animals.replace('dog', 'cat')}"]
    assert [result.index for result in rank(space, "cat", passages).results] == [1, 0]


def test_a_long_passage_does_not_pay_for_what_else_it_says(space):
    other = "She drank tea and played the violin. " * 130
    answer = "The zorblax has a quux. A zorblax keeps its quux dry. " * 30
    mention = "A zorblax came by. " + "She drank tea. " * 10 + "It had no quux."
    passages = [mention, other + answer + other, answer]
    ranking = rank(space, "zorblax quux", passages)
    _, buried, alone = by_index(ranking)
    assert ranking.results[-1].index == 0
    assert buried.score == pytest.approx(alone.score, abs=0.02)


def test_a_long_passage_shows_matches_from_its_best_section_and_then_from_the_rest(space):
    other = "She drank tea and played the violin. " * 130
    passage = f"{other}A quux and a gleep. {other}{'The zorblax has a quux. ' * 5}{other}"
    (result,) = rank(space, "zorblax quux gleep", [passage]).results
    starts = {link.query.word: link.passage.start for link in result.aligned}
    assert starts["quux"] == passage.index("quux", starts["zorblax"])
    assert starts["gleep"] == passage.index("gleep")
    assert result.coverage == pytest.approx(1)


def test_the_sections_of_one_passage_are_no_consensus(space):
    (result,) = rank(space, "cat", ["The cat met Zorblax. " * 2000], consensus=True).results
    assert result.support == 0


def test_long_passages_need_more_of_them_to_agree(space):
    def supports(sentences):
        passages = ["The cat met Zorblax. " * sentences] * 12
        return [result.support for result in rank(space, "cat", passages, consensus=True).results]

    assert all(supports(20))
    assert not any(supports(400))


def test_each_figure_comes_from_the_section_that_does_best_in_it(space):
    other = "She drank tea and played the violin. " * 130
    close = "The zorblax has a quux. "
    often = ("A zorblax came by. " + "She drank tea. " * 3 + "It had no quux. " + other[:74]) * 10
    passages = [close + other + often, close + other + other[: len(often)], other + often]
    both, near, frequent = by_index(rank(space, "zorblax quux", passages))
    assert both.proximity == near.proximity > frequent.proximity
    assert both.frequency == pytest.approx(frequent.frequency, abs=0.02)
    assert both.frequency > near.frequency


def test_a_score_is_the_passages_own(space):
    passages = [*themed_text(2).split("\n\n"), "a furry-cat", "zorblax", *["Hugo's cat."] * 12]
    query = "furry cat zorblaz"
    alone = [rank(space, query, [passage]).results[0].score for passage in passages]
    assert [result.score for result in by_index(rank(space, query, passages))] == alone


@pytest.mark.parametrize(
    ("query", "passage", "links"),
    [
        ("part time", "We offer part-time work.", [("part", "part"), ("time", "time")]),
        (
            "part-time",
            "Work part time.",
            [("part-time", "part time"), *[("part",) * 2, ("time",) * 2]],
        ),
        ("covid", "Cases of COVID\u201119 rose.", [("covid", "COVID")]),
        ("COVID-19", "Cases of covid rose.", [("COVID", "covid")]),
        (
            "covid19",
            "Cases of Covid 19 rose.",
            [("covid19", "Covid 19"), ("covid", "Covid"), ("19", "19")],
        ),
        ("data base", "Two databases.", [("data", "databases"), ("base", "databases")]),
        ("wifi", "Free Wi-Fi!", [("wifi", "Wi-Fi")]),
        ("resume", "Send a résumé.", [("resume", "résumé")]),
        ("Lodz", "A train to Łódź.", [("Lodz", "Łódź")]),
        ("Da Nang", "Đà Nẵng", [("Da", "Đà"), ("Nang", "Nẵng")]),
        ("trasnaction", "One transaction.", [("trasnaction", "transaction")]),
        ("kuber", "On Kubernetes.", [("kuber", "Kubernetes")]),
    ],
)
def test_a_word_is_met_however_it_is_typed(space, query, passage, links):
    best = rank(space, query, ["This part takes no effort.", passage]).results[0]
    spans = [(link.query, link.passage) for link in best.aligned]
    assert best.index == 1
    assert [(query[q.start : q.end], passage[p.start : p.end]) for q, p in spans] == links


@pytest.mark.parametrize(
    ("query", "passage"),
    [("away", "a way"), ("3.14", "14"), ("well", "we'll"), ("she'll", "shell"), (".NET", "net")],
)
def test_a_look_alike_is_no_match(space, query, passage):
    assert rank(space, query, [passage]).results[0].aligned == []


def test_the_likeness_of_words_seldom_seen_is_not_shown(space, build_text):
    (often,) = rank(space, "cat", ["dog"]).results
    (seldom,) = rank(build_text(themed_text(12), dim=8), "cat", ["dog"]).results
    assert [link.kind for link in often.aligned] == ["related"]
    assert seldom.aligned == []


@pytest.mark.parametrize("name", ["IT", "WHO"])
def test_capitals_make_a_function_word_a_name(space, name):
    passages = ["It is a policy for all who ask.", f"The {name} policy covers laptops and more."]
    assert rank(space, f"{name} policy", passages).results[0].index == 1


def test_a_word_of_the_query_does_not_stand_in_for_another(space):
    (result,) = rank(space, "cat dog", ["cat"]).results
    assert [link.query.word for link in result.aligned] == ["cat"]


def test_an_answer_that_many_passages_give_wins(space):
    names = ["Quill", "Marsh", "Ibsen", "Odell", "Varga", "Tudor", *["Hugo"] * 6]
    passages = [f"The cat was fed by {name}." for name in names]
    agreed, alone = (rank(space, "Who fed the cat?", passages, consensus=c) for c in (True, False))
    assert [result.index for result in agreed.results] == [*range(6, 12), *range(6)]
    assert agreed.results[0].support > agreed.results[-1].support
    assert [result.index for result in alone.results] == list(range(12))


def test_a_few_passages_are_no_consensus(space):
    passages = [f"The cat was fed by {name}." for name in ("Quill", "Hugo", "Hugo", "Hugo")]
    assert not any(r.support for r in rank(space, "fed cat", passages, consensus=True).results)


def test_scores_do_not_depend_on_the_order_of_passages(space):
    passages = themed_text(24).splitlines()
    forward, backward = (
        by_index(rank(space, "fed the cat", passages[::step], consensus=True)) for step in (1, -1)
    )
    assert any(result.support for result in forward)
    assert [r.score for r in forward] == pytest.approx([r.score for r in backward][::-1], abs=2e-6)


def test_k_keeps_the_best(space):
    results = rank(space, "cat", ["tea", "dog", "cat"], k=2).results
    assert [(result.index, result.id) for result in results] == [(2, None), (1, None)]


@pytest.mark.parametrize("query", ["", "?", "zorblax"])
def test_without_a_match_passages_keep_their_order(space, query):
    results = rank(space, query, ["cat", "", "tea"]).results
    assert [(r.index, r.score, r.aligned) for r in results] == [(i, 0, []) for i in range(3)]


def test_a_sparse_model_ranks_by_the_same_words(build_text):
    space = build_text(themed_text(20), recipe="ppmi", dim="none")
    results = rank(space, "the cat", ["a dog", "the tea", "some cats"]).results
    assert [result.index for result in results] == [2, 0, 1]  # "the" counts for nothing


@pytest.mark.parametrize(
    ("query", "passages", "options", "error", "message"),
    [
        ("cat", "a cat", {}, InputError, "passages is a list"),
        ("cat", ["cat"], {"k": 0}, InputError, "k must be"),
        ("cat " * 2501, ["cat"], {}, LimitExceeded, "10,000 characters"),
        ("cat", ["cat " * 250_001] * 2, {}, LimitExceeded, "2,000,000 characters"),
    ],
    ids=["one passage", "k", "long query", "long passages"],
)
def test_refusals(space, query, passages, options, error, message):
    with pytest.raises(error, match=message):
        rank(space, query, passages, **options)
