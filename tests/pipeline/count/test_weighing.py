import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfTransformer

from tests.corpora import themed_text
from tests.pipeline.oracles import count_matrix, weighted_matrix

TEXT = themed_text(documents=8)


def log2_ratio(n, alpha=0.75, k=0):
    n = n + k
    contexts = n.sum(0) ** alpha / (n.sum(0) ** alpha).sum()
    with np.errstate(divide="ignore"):
        return np.log2(n / n.sum() / np.outer(n.sum(1) / n.sum(), contexts))


def correlation(n):
    rows, columns, total = n.sum(1, keepdims=True), n.sum(0), n.sum()
    return (total * n - rows * columns) / np.sqrt(
        rows * (total - rows) * columns * (total - columns)
    )


def log_entropy(n):
    shares = n / n.sum(1, keepdims=True)
    entropy = (shares * np.log(np.where(n, shares, 1))).sum(1, keepdims=True)
    return np.log1p(n) * (1 + entropy / np.log(n.shape[1]))


@pytest.mark.parametrize(
    ("options", "formula"),
    [
        ({"weighting": "binary"}, lambda n: n > 0),
        ({"weighting": "probability"}, lambda n: n / n.sum(1, keepdims=True)),
        ({"weighting": "pmi", "alpha": 1}, lambda n: log2_ratio(n, alpha=1)),
        ({"weighting": "ppmi"}, lambda n: log2_ratio(n).clip(0)),
        ({"weighting": "ppmi", "shift": 2}, lambda n: (log2_ratio(n) - 1).clip(0)),
        ({"weighting": "pmi", "add_k": 2}, lambda n: log2_ratio(n, k=2)),
        ({"weighting": "log-ratio", "shift": 2}, lambda n: np.log1p(2 ** log2_ratio(n) / 2)),
        ({"weighting": "coals"}, lambda n: np.sqrt(correlation(n).clip(0))),
        ({"weighting": "log-entropy"}, log_entropy),
        ({"weighting": "tfidf"}, lambda n: TfidfTransformer().fit_transform(n.T).toarray().T),
    ],
)
def test_weights_equal_the_dense_formula(build_text, options, formula):
    space = build_text(TEXT, dim="none", **options)
    counts = count_matrix(space).astype(float)
    expected = np.where(counts > 0, formula(counts), 0)
    np.testing.assert_allclose(weighted_matrix(space), expected, rtol=1e-5, atol=1e-7)


def test_mutual_information_of_the_worked_table(build_text):
    table = (
        "apricot,pinch,1\napricot,sugar,1\npineapple,pinch,1\npineapple,sugar,1\n"
        "digital,computer,2\ndigital,data,1\ndigital,result,1\n"
        "information,computer,1\ninformation,data,6\ninformation,result,4\n"
    )
    space = build_text(table, ".csv", context="table", dim="none")
    assert space.manifest.mutual_information == pytest.approx(0.8500, abs=5e-5)
