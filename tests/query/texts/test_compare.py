import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.corpora import themed_text
from wordkin.errors import InputError, LimitExceeded
from wordkin.query.texts.compare import compare

WORDS = "the a cat dog horse tea coffee drank fed zorblax Zorblax 42 43 , Straße 😀"
texts = st.lists(st.sampled_from(WORDS.split()), max_size=10).map(" ".join) | st.text(max_size=20)


def substitutions(comparison):
    return {(pair.a.word, pair.b.word): pair.kind for pair in comparison.substituted}


def test_the_same_words_beat_related_ones_which_beat_others(space):
    same, related, other = (
        compare(space, "She fed the cat.", text)
        for text in ("she FED the cat!", "She fed the dog.", "She fed the violin.")
    )
    assert 1 == same.score > related.score > other.score > 0
    assert substitutions(related) == {("cat", "dog"): "related"}
    assert [word.word for word in other.unaligned.b] == ["violin"]


@given(texts, texts)
def test_the_score_follows_from_the_evidence(space, a, b):
    answer = compare(space, a, b)
    matched = sum(pair.match * (pair.a.weight + pair.b.weight) for pair in answer.aligned)
    total = 0
    for side, text in (("a", a), ("b", b)):
        words = [getattr(pair, side) for pair in answer.aligned] + getattr(answer.unaligned, side)
        shown = sorted((word.start, word.end, word.word) for word in words)
        assert shown == [(t.start, t.end, t.word) for t in space.tokens(text)]
        total += sum(word.weight for word in words)
    expected = matched and matched / (matched + (total - matched) * (1 + 4 / total))
    assert answer.score == pytest.approx(expected, abs=1e-5)
    assert answer.score == pytest.approx(compare(space, b, a).score, abs=1e-4)


def test_coverage_tells_which_text_holds_the_other(space):
    coverage = compare(space, "furry cat", "a furry cat sipped hot tea").coverage
    assert coverage.a == 1
    assert 0 < coverage.b < 0.6


def test_offsets_are_code_points_of_the_text_as_sent(space):
    a, b = "😀😀 ﬁddle, Cafe\u0301", "CAFÉ\r\nfid\u200bdle"
    pairs = compare(space, a, b).aligned
    found = [(a[p.a.start : p.a.end], b[p.b.start : p.b.end], p.kind) for p in pairs]
    assert found == [("ﬁddle", "fid\u200bdle", "same"), ("Cafe\u0301", "CAFÉ", "same")]


def test_unknown_words_match_themselves_and_their_misspellings(space):
    assert compare(space, "Zorblax 7781", "7781 zorblax").score == 1
    assert compare(space, "Zorblax", "Quentish").score == 0
    assert compare(space, "ERR_CONN_42", "ERR_CONN_43").score == 0
    assert substitutions(compare(space, "lemonaide zorblax", "zorblaxes lemonade")) == {
        ("lemonaide", "lemonade"): "variant",
        ("zorblax", "zorblaxes"): "variant",
    }


@pytest.mark.parametrize(
    "pair", ["Iran Iraq", "the then", "car carnival", "austria australia", "news new", "can cans"]
)
def test_a_common_beginning_is_not_enough(space, pair):
    assert compare(space, *pair.split()).score == 0


@pytest.mark.parametrize("pair", ["try tries", "man men", "go went", "cafe café", "e-mail email"])
def test_forms_and_spellings_are_variants(space, pair):
    a, b = pair.split()
    assert substitutions(compare(space, a, b)) == {(a, b): "variant"}


@pytest.mark.parametrize(
    ("a", "b"),
    [("part time", "part-time"), ("covid", "COVID-19"), ("data base", "database"), ("a b", "A_B")],
)
def test_compounds_meet_their_words(space, a, b):
    assert compare(space, a, b).score == compare(space, b, a).score > 0.6


def test_use_decides_whether_known_words_are_variants(build_text):
    space = build_text(
        themed_text().replace("dog", "cats").replace("tea", "catted"), dim=16, phrases=False
    )
    assert substitutions(compare(space, "cat", "cats")) == {("cat", "cats"): "variant"}
    assert compare(space, "cat", "catted").score == 0


def test_tokens_with_digits_match_others_only_on_request(build_text):
    space = build_text(themed_text().replace("cat", "e41").replace("dog", "e42"), dim=16)
    assert compare(space, "e41", "e42").score == 0
    assert substitutions(compare(space, "e41", "e42", digits=True)) == {("e41", "e42"): "related"}


@pytest.mark.parametrize(("a", "b"), [("", ""), ("?!", "?!"), ("cat", " ")])
def test_a_text_without_words_scores_zero(space, a, b):
    answer = compare(space, a, b)
    assert (answer.score, answer.coverage.a, answer.coverage.b, answer.aligned) == (0, 0, 0, [])


def test_a_sparse_model_matches_by_spelling(build_text):
    space = build_text(themed_text(20), recipe="ppmi", dim="none")
    answer = compare(space, "fed cats and a dog", "fed a cat and a wolf")
    assert substitutions(answer) == {("cats", "cat"): "variant"}
    assert 0 < answer.score < 1


def test_texts_may_have_ids_and_must_have_text(space):
    assert compare(space, {"id": 1, "text": "cat"}, "cat").score == 1
    with pytest.raises(InputError, match="text: Field required"):
        compare(space, {"id": 1}, "cat")


def test_limits(space):
    with pytest.raises(LimitExceeded, match="200,000 characters"):
        compare(space, "cat", "cat " * 50_001)
    a, b = (" ".join(f"{letter}{n}" for n in range(5001)) for letter in "ab")
    with pytest.raises(LimitExceeded, match="5,001 different words"):
        compare(space, a, b)
