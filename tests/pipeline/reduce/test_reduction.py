import numpy as np
import pytest

import wordkin
from tests.pipeline.oracles import stored_vectors, weighted_matrix
from wordkin.arrays import unit
from wordkin.formulas import spectrum
from wordkin.pipeline.reduce import lanczos

SPECTRUM = np.array([39.5, 38.1, 10.5, 6.0, 3.4, 1.8, 0.6, 0.1])
DIAGONAL = "".join(f"w{i},c{i},{round(10 * value)}\n" for i, value in enumerate(SPECTRUM))
TABLE = {"context": "table", "weighting": "count"}


@pytest.fixture(params=["dense", "lanczos"])
def solver(request, monkeypatch):
    monkeypatch.setattr(lanczos, "DENSE_UP_TO", 10_000 if request.param == "dense" else 0)
    return request.param


def test_vectors_equal_a_dense_svd(zipf_file, tmp_path, solver):
    options = {"recipe": "ppmi", "dim": 20, "exponent": 0.5, "max_vocab": 900}
    space = wordkin.build(zipf_file, "m", tmp_path, **options)
    left, values, _ = np.linalg.svd(weighted_matrix(space))
    expected = left[:, :20] * np.sqrt(values[:20])
    expected *= np.sign(expected[np.abs(expected).argmax(0), np.arange(20)])

    np.testing.assert_allclose(stored_vectors(space), expected, atol=2e-3)
    found = space.manifest.spectrum
    np.testing.assert_allclose(found.values[:20], values[:20], rtol=1e-4)
    assert found.squared_total == pytest.approx(np.square(values).sum(), rel=1e-6)
    assert found.unsquared_total_is_estimate == (solver == "lanczos")
    assert found.unsquared_total == pytest.approx(values.sum(), rel=0.03)


@pytest.mark.parametrize("rank", [1, 3, 40])
def test_low_rank_gives_no_false_dimensions(build_text, solver, rank):
    table = "".join(f"w{i},c{i % rank},{1 + i % 7 + i % rank}\n" for i in range(500))
    space = build_text(table, ".csv", dim=50, **TABLE)
    exact = np.linalg.svd(weighted_matrix(space), compute_uv=False)
    np.testing.assert_allclose(space.manifest.spectrum.values, exact, rtol=1e-4)
    assert space.manifest.dim == rank
    assert f"too small for 50 dimensions, so the model has {rank}" in space.manifest.warnings[0]


def test_groups_that_share_no_context_are_at_right_angles(build_text):
    animals = "cat,fur,4\ncat,paw,3\ndog,fur,5\ndog,paw,2\n"
    vehicles = "car,road,5\ncar,fuel,4\nbus,road,3\nbus,fuel,6\n"
    space = build_text(animals + vehicles, ".csv", dim=2, **TABLE)
    cat, dog, car = (space.dense.unit[space.ids[word]] for word in ("cat", "dog", "car"))
    assert (cat @ dog, cat @ car) == pytest.approx((1, 0), abs=1e-6)


def test_a_word_with_no_context_has_no_direction(build_text, corpus):
    space = build_text(corpus.read_text() + "alone\n", dim=8)
    assert not space.dense.unit[space.ids["alone"]].any()
    assert space.ids["alone"] not in space.stored.neighbors.ids


def test_the_worked_spectrum():
    assert spectrum.shares(SPECTRUM, SPECTRUM.sum(), "unsquared")[1] == pytest.approx(0.776)
    squared = spectrum.shares(SPECTRUM, np.square(SPECTRUM).sum(), "squared")
    assert squared[:2] == pytest.approx([0.492, 0.949], abs=5e-4)


@pytest.mark.parametrize(
    ("criterion", "convention", "kept", "disagree"),
    [
        ("elbow", "unsquared", 2, True),
        ("threshold", "unsquared", 3, True),
        ("threshold", "squared", 2, False),
    ],
)
def test_choosing_k(build_text, criterion, convention, kept, disagree):
    choice = {"criterion": criterion, "convention": convention}
    manifest = build_text(DIAGONAL, ".csv", dim="auto", **TABLE, **choice).manifest
    assert manifest.dim == manifest.spectrum.kept == kept
    assert manifest.spectrum.model_dump(include=choice.keys()) == choice
    assert any("disagree" in warning for warning in manifest.warnings) == disagree


def test_the_cap_on_k_is_reported_against_the_whole_matrix(build_text):
    choice = {"criterion": "threshold", "convention": "unsquared", "max_dim": 2}
    manifest = build_text(DIAGONAL, ".csv", dim="auto", **TABLE, **choice).manifest
    assert "cap of 2 dimensions was reached at 77.6%" in manifest.warnings[0]


def test_variance_keeps_the_most_varied_columns(corpus, tmp_path):
    space = wordkin.build(corpus, "m", tmp_path, recipe="hal", dim=7)
    full = weighted_matrix(space)
    expected = full[:, np.argsort(-full.var(axis=0))[:7]]
    np.testing.assert_allclose(stored_vectors(space), expected, rtol=1e-6)
    np.testing.assert_allclose(space.dense.unit, unit(expected), atol=1e-6)
