"""The standard examples, from a file through a build to an answer."""

from math import log, log2

import pytest

from tests.query.worked import FRUIT, scored, stored, table_model
from wordkin import Unanswerable

WOODCHUCK = (
    "how much wood would a woodchuck chuck , if a woodchuck could chuck wood ? "
    "as much wood as a woodchuck would , if a woodchuck could chuck wood ."
)
FRUIT_PMI = [
    ("information", "data", 0.5661, 0.7523, 0.5834),
    ("apricot", "pinch", 2.2479, 1.9823, 0.5607),
    ("digital", "data", -0.5594, -0.3732, -0.2466),
    ("apricot", "data", None, None, -0.6092),
]


def near(value):
    return value and pytest.approx(value, abs=5e-5)


@pytest.fixture(scope="module")
def fruit(build_text):
    return table_model(build_text, FRUIT, weighting="count")


@pytest.mark.parametrize(("together", "bits"), [(10, 3.3219), (2, 1), (1, 0)])
def test_pmi_is_bits_over_chance(build_text, together, bits):
    alone = 1000 - together
    cells = {"w": {"c": together, "x": alone}, "v": {"c": alone, "x": 999_000 - alone}}
    answer = table_model(build_text, cells, weighting="count").pmi("w", "c")
    assert (answer.word_count, answer.context_count, answer.total) == (1000, 1000, 1_000_000)
    assert answer.pmi == pytest.approx(bits, abs=5e-5)


@pytest.mark.parametrize(("word", "context", "plain", "smoothed", "added"), FRUIT_PMI)
def test_pmi_of_a_table(fruit, word, context, plain, smoothed, added):
    answer = fruit.pmi(word, context)
    assert (answer.pmi, answer.ppmi) == (near(plain), near(max(plain or 0, 0)))
    assert (answer.count, answer.total) == (FRUIT[word].get(context, 0), 19)
    assert fruit.pmi(word, context, alpha=0.75).pmi == near(smoothed)
    assert fruit.pmi(word, context, add_k=2).pmi == near(added)


def test_add_k_comes_before_context_smoothing(fruit):
    share = (7 + 8) ** 0.75 / sum((n + 8) ** 0.75 for n in (3, 7, 2, 5, 2))
    answer = fruit.pmi("information", "data", add_k=2, alpha=0.75)
    assert answer.pmi == pytest.approx(log2(8 / 21 / share))
    assert (answer.count, answer.smoothed.count, answer.smoothed.total) == (6, 8, 59)


@pytest.mark.parametrize(
    ("column", "options"), [(2, {"alpha": 1}), (3, {"alpha": 0.75}), (4, {"alpha": 1, "add_k": 2})]
)
def test_a_build_weighs_the_seen_cells_alike(build_text, column, options):
    space = table_model(build_text, FRUIT, weighting="pmi", **options)
    for row in FRUIT_PMI[:3]:
        assert stored(space, row[0])[row[1]] == near(row[column])
    assert "data" not in stored(space, "apricot")


def test_shifted_ppmi(build_text):
    space = table_model(build_text, FRUIT, alpha=1, shift=2)
    assert stored(space, "apricot")["pinch"] == near(1.2479)
    assert stored(space, "information") == {}


def test_mutual_information(fruit):
    assert fruit.manifest.mutual_information == near(0.85)


def test_probability_and_binary(build_text):
    shares = {"computer": 0.5, "data": 0.25, "result": 0.25}
    assert stored(table_model(build_text, FRUIT, weighting="probability"), "digital") == shares
    ones = stored(table_model(build_text, FRUIT, weighting="binary"), "digital")
    assert ones == dict.fromkeys(shares, 1)


def test_every_association_of_one_cell(fruit):
    cells = [(6, 11 * 7), (5, 11 * 12), (1, 8 * 7), (7, 8 * 12)]
    expected = {
        "pmi": 0.5661,
        "npmi": 0.5661 / -log2(6 / 19),
        "logdice": 14 + log2(12 / 18),
        "log-likelihood": 2 * sum(seen * log(seen * 19 / product) for seen, product in cells),
        "count": 6,
    }
    for name, value in expected.items():
        found = fruit.collocates("information", association=name).collocates
        assert scored(found)["data"] == near(value)
    assert fruit.pmi("information", "data").npmi == near(expected["npmi"])


@pytest.mark.parametrize(
    ("options", "score"),
    [
        ({}, 0.6729),
        ({"metric": "dot"}, 12),
        ({"metric": "manhattan"}, 9),
        ({"metric": "euclidean"}, 5.9161),
        ({"metric": "minkowski", "r": 3}, 5.3485),
        ({"metric": "kl"}, 0.8132),
        ({"metric": "js"}, 0.3213),
    ],
)
def test_metrics(fruit, options, score):
    answer = fruit.similarity("digital", "information", **options)
    assert (answer.score, answer.space) == (near(score), "sparse")
    assert answer.higher_is_closer == (options.get("metric") in (None, "dot"))
    assert scored(fruit.similar("digital", **options).neighbors)["information"] == near(score)


def test_divergences_take_raw_counts_whatever_the_weighting(build_text):
    space = table_model(build_text, FRUIT, metric="kl")
    assert space.similarity("information", "digital").score == near(0.5869)
    assert space.similarity("apricot", "digital", metric="js").score == 2


def test_kl_is_undefined_over_a_zero(fruit):
    answer = fruit.similarity("apricot", "digital", metric="kl")
    assert answer.score is None
    assert "'apricot' has a context that 'digital' never has" in answer.reason
    assert scored(fruit.similar("apricot", metric="kl").neighbors) == {"pineapple": 0}


def test_hal(build_text):
    options = {"recipe": "hal", "window": 5, "dim": "none", "tokenizer": "whitespace"}
    space = build_text("the horse raced past the barn fell .", **options)
    before = {
        ".": [0, 4, 5, 0, 2, 1, 3],
        "barn": [0, 0, 0, 2, 4, 3, 6],
        "fell": [0, 5, 0, 1, 3, 2, 4],
        "horse": [0, 0, 0, 0, 0, 0, 5],
        "past": [0, 0, 0, 4, 0, 5, 3],
        "raced": [0, 0, 0, 5, 0, 0, 4],
        "the": [0, 0, 0, 3, 5, 4, 2],
    }
    rows = {}
    for place, word in enumerate(before):
        rows[word] = [*before[word], *(row[place] for row in before.values())]
        names = [f"{side}/{other}" for side in ("left", "right") for other in before]
        assert stored(space, word) == {c: n for c, n in zip(names, rows[word], strict=True) if n}
    answer = space.similarity("horse", "barn")
    squares = sum((p - q) ** 2 for p, q in zip(rows["horse"], rows["barn"], strict=True))
    assert (answer.metric, answer.r, answer.score) == ("minkowski", 2, near(squares**0.5))
    with pytest.raises(Unanswerable, match="--dim"):
        space.vector("horse", space="dense")


def test_coals(build_text):
    options = {"recipe": "coals", "stop_words": "none", "tokenizer": "whitespace", "dim": "none"}
    counts = build_text(WOODCHUCK, weighting="count", **options)
    sums = {word: sum(stored(counts, word).values()) for word in counts.entries}
    assert (len(sums), sum(sums.values())) == (13, 560)
    assert [sums[word] for word in ("a", "if", "woodchuck", "wood")] == [80, 40, 80, 71]
    assert [stored(counts, "a").get(word) for word in ("a", "if", "woodchuck")] == [None, 10, 18]
    row = stored(build_text(WOODCHUCK, **options), "a")
    assert [row.get("a"), row["if"], row["woodchuck"]] == [None, near(0.2914), near(0.3096)]
