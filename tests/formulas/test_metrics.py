import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import distance
from scipy.stats import chi2_contingency, entropy

from wordkin.formulas import association
from wordkin.formulas.metrics import Measure

pairs = st.lists(st.tuples(st.integers(0, 50), st.integers(0, 50)), min_size=1, max_size=12)


@given(pairs, st.floats(1, 8))
def test_metrics_agree_with_scipy(cells, r):
    p, q = np.array([*cells, (1, 2)], float).T
    expected = {
        "cosine": 1 - distance.cosine(p, q),
        "dot": sum(p * q),
        "manhattan": distance.cityblock(p, q),
        "euclidean": distance.euclidean(p, q),
        "minkowski": distance.minkowski(p, q, r),
        "js": 2 * distance.jensenshannon(p, q, base=2) ** 2,
        "kl": np.nan_to_num(entropy(p, q, base=2), posinf=np.nan),
    }
    for metric, value in expected.items():
        assert Measure(metric, r)(p, q) == pytest.approx(value, abs=1e-9, nan_ok=True), metric


def test_a_high_order_does_not_overflow():
    assert Measure("minkowski", 100)(np.array([1e9, 0]), np.array([0.0, 5])) == pytest.approx(1e9)


@pytest.mark.parametrize("metric", ["cosine", "kl", "js"])
@pytest.mark.parametrize("rows", [([0, 0], [1, 2]), ([1, 2], [0, 0]), ([], [])])
def test_a_zero_row_has_no_direction(metric, rows):
    assert np.isnan(Measure(metric)(*np.array(rows, float)))


@given(st.lists(st.integers(1, 2**33), min_size=4, max_size=4))
def test_log_likelihood_agrees_with_scipy_past_32_bits(cells):
    table = np.reshape(cells, (2, 2))
    test = chi2_contingency(table.astype(float), correction=False, lambda_="log-likelihood")
    ours = association.log_likelihood(table[0, 0], table[0].sum(), table[:, 0].sum(), table.sum())
    assert ours == pytest.approx(test.statistic, rel=1e-6, abs=1e-4)


def test_the_textbook_correlations():
    r = association.correlation(np.array([0, 10, 18]), 80, np.array([80, 31, 75]), 537)
    assert r == pytest.approx([-0.175, 0.121, 0.103], abs=5e-4)
    assert np.sqrt(r.clip(0)) == pytest.approx([0, 0.347, 0.321], abs=5e-4)
