"""How closely the SVD agrees with ARPACK's, on a ppmi model's own matrix.

python scripts/bench solver --corpus wiki-5m.txt --models DIR
"""

import argparse
import time
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import svds

import measure
from wordkin.arrays import spans, unit

K = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--models", type=Path, required=True)
    given = parser.parse_args()
    space, _, stages = measure.build(given.models, "solver", given.corpus, "--recipe", "ppmi")
    part, dim = space.stored.weighted, space.manifest.dim
    started = time.perf_counter()
    left, values, _ = svds(sparse.csr_array((part.data, part.indices, part.indptr)), dim, rng=0)
    seconds = time.perf_counter() - started
    exact, shared = unit(left * np.sqrt(values)), []
    for rows in spans(len(exact), 1000):
        cosines = exact[rows] @ exact.T
        np.fill_diagonal(cosines[:, rows], -1)
        nearest = np.argpartition(cosines, -K)[:, -K:]
        stored = space.stored.neighbors.ids[rows, :K]
        shared += list((stored[:, :, None] == nearest[:, None]).sum(axis=(1, 2)) / K)
    error = np.abs(np.array(space.manifest.spectrum.values[:dim]) / np.sort(values)[::-1] - 1).max()
    measure.print_table(
        ["top-10 overlap", "worst singular value's error", "seconds", "ARPACK's seconds"],
        [
            [
                f"{np.mean(shared):.4f}",
                f"{error:.1e}",
                f"{stages['reduce'][0]:.1f}",
                f"{seconds:.1f}",
            ]
        ],
    )


if __name__ == "__main__":
    main()
