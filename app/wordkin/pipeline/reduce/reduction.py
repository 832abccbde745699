"""From weighted views to dense vectors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, top
from wordkin.formulas import spectrum as spectra
from wordkin.pipeline.reduce.lanczos import Decomposition, decompose_views
from wordkin.pipeline.reduce.tiles import TiledView
from wordkin.pipeline.runtime.blocks import Matrix, as_csr, column_sums, squares
from wordkin.pipeline.runtime.progress import Progress
from wordkin.pipeline.runtime.runner import Runner
from wordkin.recipe import Reduction
from wordkin.store.manifest import Spectrum


class Factored(NamedTuple):
    basis: Array  # U
    spectrum: Spectrum


def highest_variance(runner: Runner, matrix: Matrix, dim: int) -> Array:
    means = column_sums(runner, matrix) / matrix.height
    kept = top(column_sums(runner, matrix, squares) / matrix.height - means**2, dim)
    _warn_if_fewer(runner.progress, len(kept), dim)
    return np.concatenate([as_csr(rows, matrix.columns)[:, kept].toarray() for rows in matrix])


def factor(
    runner: Runner, views: Sequence[TiledView], reduction: Reduction, start: Array | None
) -> Factored:
    dim = reduction.dim
    if dim == "auto" and start is not None:
        dim = start.shape[1]  # an update keeps its model's dimensions
    wanted = reduction.max_dim if dim == "auto" else dim
    found = decompose_views(runner, views, wanted, reduction.tolerance, start)
    spectrum = Spectrum(
        values=found.values[: max(wanted, reduction.max_dim)].tolist(),
        kept=found.vectors.shape[1],
        squared_total=sum(view.squared_total for view in views),
        unsquared_total=found.unsquared_total,
        unsquared_total_is_estimate=not found.is_exact,
    )
    if dim == "auto":
        kept = _choose(runner.progress, found, spectrum, reduction)
        choice = {"criterion": reduction.criterion, "convention": reduction.convention}
        spectrum = spectrum.model_copy(update={"kept": kept, **choice})
    else:
        _warn_if_fewer(runner.progress, spectrum.kept, dim)
    basis = np.ascontiguousarray(found.vectors[:, : spectrum.kept])
    has_contexts = np.any([view.row_sizes for view in views], axis=0)
    # What is left of such words is rounding noise, which must not pass for a direction.
    basis[~has_contexts | (np.einsum("ij,ij->i", basis, basis) < 1e-20)] = 0
    return Factored(basis, spectrum)


def _warn_if_fewer(progress: Progress, got: int, asked: int) -> None:
    if got < asked:
        progress.warn(
            f"The corpus is too small for {asked} dimensions, so the model has {got}. "
            "Add text, or lower --dim."
        )


def _choose(
    progress: Progress, found: Decomposition, spectrum: Spectrum, reduction: Reduction
) -> int:
    cap, convention = spectrum.kept, reduction.convention
    total = spectrum.squared_total if convention == "squared" else spectrum.unsquared_total
    shares = spectra.shares(found.values[:cap], total or np.inf, convention)
    by_threshold = spectra.by_threshold(shares, reduction.threshold)
    by_elbow = spectra.by_elbow(spectra.contributions(found.values[:cap], convention))
    kept = by_elbow if reduction.criterion == "elbow" else by_threshold or cap
    estimated = "an estimated " if convention == "unsquared" and not found.is_exact else ""
    progress.show_note(
        f"--dim auto chose K = {kept} by {reduction.criterion}, under the {convention} "
        f"convention: {estimated}{shares[kept - 1]:.1%} of the whole."
    )
    if by_threshold is None:
        progress.warn(
            f"The cap of {cap} dimensions was reached at {estimated}{shares[-1]:.1%}, before the "
            f"threshold of {reduction.threshold:.0%}. Raise --max-dim, or lower --threshold."
        )
    if by_threshold != by_elbow:
        progress.warn(
            f"The criteria disagree: the elbow gives K = {by_elbow}, and the threshold "
            f"{by_threshold or f'more than {cap}'}. See `wordkin inspect --plot`."
        )
    return kept
