import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.corpora import themed_text
from wordkin.errors import InputError, LimitExceeded
from wordkin.query.texts.compare import compare
from wordkin.query.texts.rank import rank

WORDS = "the a cat dog horse tea coffee drank fed violin zorblax 42 , 😀"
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
    ranking = rank(space, query, passages, consensus=False)
    assert [r.score for r in ranking.results] == sorted(r.score for r in ranking.results)[::-1]
    asked = {term.word: term.weight for term in ranking.terms}
    weights = np.array(list(asked.values()))

    def match(term, word):
        pairs = compare(space, term, word).aligned
        return pairs[0].match if pairs and (term == word or word not in asked) else 0

    for result, passage in zip(by_index(ranking), passages, strict=True):
        words = space.tokenizer.words(passage)
        table = np.zeros((len(asked), len(words) + 1))
        for row, term in zip(table, asked, strict=True):
            row[:-1] = [match(term, word) for word in words]
        places = np.arange(len(words) + 1)
        coverage = weights @ table.max(axis=1)
        proximity = max(weights @ table[:, start : start + 8].max(axis=1) for start in places)
        lead = weights @ (table / (1 + places / 60)).max(axis=1)
        shown = [result.coverage, result.proximity, result.lead, result.score]
        expected = [coverage, proximity, lead, (coverage + proximity + lead) / 3]
        assert shown == pytest.approx(expected, abs=1e-4)
        linked = sum(asked[link.query.word] * link.match for link in result.aligned)
        assert linked == pytest.approx(coverage, abs=1e-4)
        for link in result.aligned:
            assert passage[link.passage.start : link.passage.end] == link.passage.word


def test_a_word_of_the_query_does_not_stand_in_for_another(space):
    (result,) = rank(space, "cat dog", ["cat"]).results
    assert [link.query.word for link in result.aligned] == ["cat"]


def test_an_answer_that_many_passages_give_wins(space):
    names = ["Quill", "Marsh", "Ibsen", "Odell", "Varga", "Tudor", *["Hugo"] * 6]
    passages = [f"The cat was fed by {name}." for name in names]
    agreed, alone = (rank(space, "Who fed the cat?", passages, consensus=c) for c in (True, False))
    assert [result.index for result in agreed.results] == [*range(6, 12), *range(6)]
    assert agreed.results[0].support > agreed.results[-1].support > 0
    assert [result.index for result in alone.results] == list(range(12))


def test_a_few_passages_are_no_consensus(space):
    passages = [f"The cat was fed by {name}." for name in ("Quill", "Hugo", "Hugo", "Hugo")]
    assert rank(space, "fed cat", passages) == rank(space, "fed cat", passages, consensus=False)


def test_scores_do_not_depend_on_the_order_of_passages(space):
    passages = themed_text(24).splitlines()
    forward, backward = (by_index(rank(space, "fed the cat", passages[::s])) for s in (1, -1))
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
    assert [result.index for result in results] == [2, 1, 0]


@pytest.mark.parametrize(
    ("query", "passages", "options", "error", "message"),
    [
        ("cat", "a cat", {}, InputError, "passages is a list"),
        ("cat", ["cat"], {"k": 0}, InputError, "k must be"),
        ("cat " * 2501, ["cat"], {}, LimitExceeded, "10,000 characters"),
        (" ".join(map(str, range(201))), ["cat"], {}, LimitExceeded, "200 different words"),
        ("cat", ["cat " * 250_001] * 2, {}, LimitExceeded, "2,000,000 characters"),
    ],
    ids=["one passage", "k", "long query", "many terms", "long passages"],
)
def test_refusals(space, query, passages, options, error, message):
    with pytest.raises(error, match=message):
        rank(space, query, passages, **options)
