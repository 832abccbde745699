import numpy as np
import pytest
from scipy import sparse

from wordkin.arrays import Rows
from wordkin.pipeline.reduce import gram, tiles
from wordkin.pipeline.runtime.progress import Progress
from wordkin.pipeline.runtime.runner import Runner


@pytest.mark.parametrize("on_disk", [False, True])
def test_products_over_many_tiles_and_bands_equal_dense_ones(tmp_path, monkeypatch, on_disk):
    monkeypatch.setattr(tiles, "TILE_WORDS", 7)
    monkeypatch.setattr(gram, "BAND_COLUMNS", 11)
    monkeypatch.setattr(gram, "WORK_PER_TASK", 500)
    random, views, matrices = np.random.default_rng(0), [], []
    for columns, density in [(60, 0.2), (5, 0), (90, 0.02)]:
        matrix = sparse.random_array((50, columns), density=density, dtype="f", rng=random).tocsr()
        halves = {start: matrix[start : start + 25] for start in (0, 25)}
        parts = (
            tiles.from_rows(
                tmp_path if on_disk else None, columns, start, Rows(m.indptr, m.indices, m.data)
            )
            for start, m in halves.items()
        )
        views.append(tiles.joined(parts))
        matrices.append(matrix.toarray())
    runner, whole = Runner(tmp_path, map, map, Progress()), np.hstack(matrices)
    x = random.standard_normal((50, 45), np.float32)

    np.testing.assert_allclose(gram.Gram(runner, views) @ x, whole @ (whole.T @ x), atol=1e-4)
    np.testing.assert_allclose(gram.project(runner, views[0], x), matrices[0].T @ x, atol=1e-5)
    np.testing.assert_array_equal(np.hstack(list(views[2].dense_columns(16))), matrices[2])
