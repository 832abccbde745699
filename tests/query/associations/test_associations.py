"""pmi, collocates, collocations and explain, against NLTK and against counting by hand."""

from collections import Counter
from itertools import pairwise
from math import log2
from pathlib import Path

import pytest
from gensim.test.utils import datapath
from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder

from tests.query.worked import FRUIT, conllu, scored, stored, table_model
from wordkin import InputError, Unanswerable, UnknownWord

MEASURES = {"pmi": BigramAssocMeasures.pmi, "log-likelihood": BigramAssocMeasures.likelihood_ratio}


@pytest.fixture(scope="module")
def tokens():
    return Path(datapath("lee_background.cor")).read_text("utf-8").lower().split()[:12_000]


@pytest.fixture(scope="module")
def news(build_text, tokens):
    return build_text(" ".join(tokens), tokenizer="whitespace", min_count=3, dim="none", window=3)


@pytest.fixture(scope="module")
def parsed(build_text):
    sentences = [*["she drink tea"] * 3, "he drink milk", "he sip tea", "cats chase mice"]
    return build_text(conllu(*sentences), ".conllu", recipe="syntax", dim="none")


def pairs_within(tokens, space, offsets):
    return Counter(
        (word, tokens[place + offset])
        for place, word in enumerate(tokens)
        for offset in offsets
        if 0 <= place + offset < len(tokens) and {word, tokens[place + offset]} <= space.ids.keys()
    )


def margins(pairs, word, context):
    return (
        sum(n for pair, n in pairs.items() if pair[0] == word),
        sum(n for pair, n in pairs.items() if pair[1] == context),
        pairs.total(),
    )


@pytest.mark.parametrize("association", MEASURES)
def test_collocations_agree_with_nltk(news, tokens, association):
    finder = BigramCollocationFinder.from_words(tokens)
    finder.apply_freq_filter(4)
    theirs = finder.score_ngrams(MEASURES[association])
    ours = news.collocations(100, association=association, min_count=4).collocations
    assert [pair.score for pair in ours] == pytest.approx([score for _, score in theirs[:100]])
    for pair in ours:
        assert pair.score == pytest.approx(dict(theirs)[pair.first, pair.second])
        assert pair.count == finder.ngram_fd[pair.first, pair.second]


def test_adjacent_pmi_agrees_with_nltk(news, tokens):
    finder = BigramCollocationFinder.from_words(tokens)
    for pair in pairwise(tokens[:300]):
        if set(pair) <= news.ids.keys():
            expected = finder.score_ngram(BigramAssocMeasures.pmi, *pair)
            assert news.pmi(*pair, scope="adjacent").pmi == pytest.approx(expected)


@pytest.mark.parametrize(("word", "context"), [("the", "of"), ("the", "the"), ("south", "new")])
def test_window_pmi_under_both_margins(news, tokens, word, context):
    pairs = pairs_within(tokens, news, [-3, -2, -1, 1, 2, 3])
    by_tokens = (tokens.count(word), tokens.count(context), len(tokens))
    for kind, sums in {None: margins(pairs, word, context), "tokens": by_tokens}.items():
        answer = news.pmi(word.upper(), f" {context} ", margins=kind)
        assert (answer.word_count, answer.context_count, answer.total) == sums
        assert (answer.count, answer.window) == (pairs[word, context], 3)
        assert answer.pmi == pytest.approx(log2(answer.count * sums[2] / sums[0] / sums[1]))


@pytest.mark.parametrize(
    ("side", "offsets"),
    [("left", [-3, -2, -1]), ("right", [1, 2, 3]), (None, [-3, -2, -1, 1, 2, 3])],
)
def test_collocates_by_side(news, tokens, side, offsets):
    pairs = pairs_within(tokens, news, offsets)
    answer = news.collocates("said", 1000, side=side, association="pmi", min_count=3)
    expected = {}
    for (word, context), n in pairs.items():
        if word == "said" and n >= 3:
            row, column, total = margins(pairs, word, context)
            expected[context] = log2(n * total / row / column)
    assert scored(answer.collocates) == pytest.approx(expected)
    assert [c.score for c in answer.collocates] == pytest.approx(sorted(expected.values())[::-1])
    assert all(c.count == pairs["said", c.word] for c in answer.collocates)


def test_the_default_minimum_count_gives_way_for_a_rare_word(news):
    common, rare = news.collocates("the"), news.collocates(news.entries[-1])
    assert (common.min_count, rare.min_count) == (5, 1)
    assert min(c.count for c in common.collocates) >= 5
    assert rare.collocates
    assert news.collocations().min_count == 5
    assert news.collocations(min_count=10**30).collocations == []


def test_log_likelihood_leaves_out_words_that_avoid_each_other(news):
    listed = news.collocates("the", 10_000, association="log-likelihood").collocates
    assert news.pmi("the", "a").pmi < 0 < news.pmi("the", "of").pmi
    assert "of" in scored(listed)
    assert "a" not in scored(listed)


def test_sentence_pmi(build_text):
    text = "Cats chase mice. Cats nap, and cats purr. Dogs chase cats. Dogs bark. Rain falls."
    space = build_text(text, sentence_counts=True, dim="none")
    answer = space.pmi("cats", "chase", scope="sentence")
    assert (answer.count, answer.word_count, answer.context_count, answer.total) == (2, 3, 2, 5)
    assert answer.pmi == pytest.approx(log2(5 / 3))
    assert space.pmi("cats", "cats", scope="sentence").npmi == pytest.approx(1)
    barely = space.pmi("cats", "chase", scope="sentence", alpha=0.999999)
    assert barely.pmi == pytest.approx(answer.pmi, abs=1e-4)
    apart = space.pmi("cats", "rain", scope="sentence")
    assert (apart.pmi, apart.ppmi, apart.npmi) == (None, 0, -1)


def test_one_word_over_and_over(build_text):
    space = build_text("la la la la", weighting="count", dim="none")
    assert (space.pmi("la", "la").pmi, space.pmi("la", "la").npmi) == (0, 1)
    assert space.pmi("la", "la", margins="tokens").npmi is None
    assert [pair.count for pair in space.collocations(association="npmi").collocations] == [3]


def test_the_objects_of_a_verb(parsed):
    objects = parsed.collocates("drink", relation="OBJ", association="count").collocates
    assert [(c.word, c.context, c.count) for c in objects] == [
        ("tea", "obj/tea", 3),
        ("milk", "obj/milk", 1),
    ]
    assert set(scored(parsed.collocates("tea", relation="obj-of").collocates)) == {"drink", "sip"}
    assert {c.relation for c in parsed.collocates("drink").collocates} == {"nsubj", "obj"}
    assert set(scored(parsed.collocates("drink", side="left").collocates)) == {"she", "he"}
    with pytest.raises(Unanswerable, match="nsubj, nsubj-of, obj, obj-of"):
        parsed.collocates("drink", relation="object")


def test_pmi_of_a_relation(parsed):
    answer = parsed.pmi("drink", "obj/Tea")
    assert (answer.count, answer.word_count, answer.context_count, answer.total) == (3, 8, 4, 24)
    assert (answer.scope, answer.context) == ("dependency", "obj/tea")
    listed = parsed.collocates("drink", relation="obj", association="pmi").collocates
    assert answer.pmi == pytest.approx(scored(listed)["tea"])
    assert parsed.pmi("drink", "obj/cats").pmi is None
    assert parsed.pmi("drink", "tea").scope == "window"
    with pytest.raises(UnknownWord) as unknown:
        parsed.pmi("drink", "obj/tae")
    assert unknown.value.suggestions[0] == "obj/tea"


def test_shared_contexts_add_up_to_the_cosine(news):
    answer = news.explain("said", "says", 10_000, min_count=1)
    a, b = stored(news, "said"), stored(news, "says")
    assert {e.context for e in answer.shared} == a.keys() & b.keys()
    assert answer.score == news.similarity("said", "says").score
    assert sum(e.score for e in answer.shared) == pytest.approx(answer.score, abs=1e-6)
    assert a.keys() - b.keys() <= {e.context for e in answer.distinct_a}
    assert b.keys() - a.keys() <= {e.context for e in answer.distinct_b}
    for evidence in answer.shared:
        assert (evidence.weight_a, evidence.weight_b) == (a[evidence.context], b[evidence.context])
        assert evidence.count_b == news.pmi("says", evidence.context).count


def test_a_model_of_several_views_says_what_it_explains(space):
    answer = space.explain("tea", "violin", 4)
    assert "PPMI of raw counts in a window of 5" in answer.note
    assert [e.count_a == 0 < e.count_b for e in answer.distinct_b] == [True] * 4
    weight = stored(space, "tea")["drank"]
    assert weight == pytest.approx(space.pmi("tea", "drank", alpha=0.75).ppmi)


def test_explain_shows_no_counts_that_were_not_weighed(build_text):
    space = build_text("a cat sat down\na dog sat up", recipe="hal", dim="none")
    shared = space.explain("cat", "dog").shared
    assert {(e.context, e.count_a) for e in shared} == {("left/a", None), ("right/sat", None)}
    with pytest.raises(Unanswerable, match="min_count"):
        space.explain("cat", "dog", min_count=2)


@pytest.mark.parametrize("option", [{"punctuation": True}, {"burstiness": 0.5}])
def test_nor_those_of_a_window_that_counts_otherwise(build_text, option):
    space = build_text("a cat, sat\na dog, sat", weighting="count", dim="none", **option)
    assert {evidence.count_a for evidence in space.explain("cat", "dog").shared} == {None}


def test_missing_counts_name_their_remedy(space, build_text):
    with pytest.raises(Unanswerable, match="--sentence-counts"):
        space.pmi("cat", "dog", scope="sentence")
    with pytest.raises(Unanswerable, match="--recipe syntax"):
        space.collocates("cat", relation="obj")
    with pytest.raises(Unanswerable, match="built from a table"):
        table_model(build_text, FRUIT).collocations()


@pytest.mark.parametrize(
    "wrong",
    [{"alpha": 0}, {"alpha": float("nan")}, {"add_k": -1}, {"add_k": 1e-300}, {"scope": "page"}],
)
def test_wrong_arguments_are_named(space, wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        space.pmi("cat", "dog", **wrong)
