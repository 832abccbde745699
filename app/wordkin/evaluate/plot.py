"""A picture of a model's spectrum, with the cut marked."""

from pathlib import Path
from typing import Any

from wordkin.errors import InputError, Unanswerable, import_extra
from wordkin.evaluate.inspection import Inspection, SpectrumTable
from wordkin.store.output import whole_file

_FORMATS = ("png", "svg")
_CUT_COLOUR = "#b2182b"


def draw_spectrum(inspection: Inspection, path: Path) -> None:
    format, spectrum = path.suffix.lower().removeprefix("."), inspection.spectrum
    if format not in _FORMATS:
        raise InputError(f"--plot {path} must end in .png or .svg.")
    if spectrum is None:
        raise Unanswerable(
            f"{inspection.model} has no spectrum to draw. That takes a build with --reduction svd."
        )
    matplotlib = import_extra("matplotlib", "plot")
    # A bare Figure, unlike pyplot, needs no display.
    figure = import_extra("matplotlib.figure", "plot").Figure((11, 4.4), layout="constrained")
    figure.suptitle(f"Spectrum of {inspection.model}")
    values, shares = figure.subplots(1, 2, sharex=True)
    _draw_values(values, spectrum)
    _draw_shares(shares, spectrum)
    for axes in (values, shares):
        _mark_cut(axes, spectrum)
    with whole_file(path) as file, matplotlib.rc_context({"svg.fonttype": "none"}):
        figure.savefig(file, format=format, dpi=150)


def _draw_values(axes: Any, spectrum: SpectrumTable) -> None:
    values = [component.value for component in spectrum.components]
    _curve(axes, values, color="#333333")
    axes.set(title="Singular values", xlabel="component")
    axes.set_ylim(bottom=0)


def _draw_shares(axes: Any, spectrum: SpectrumTable) -> None:
    curves = {"squared": [component.squared_share for component in spectrum.components]}
    if spectrum.unsquared_total:
        label = "unsquared, estimated" if spectrum.unsquared_total_is_estimate else "unsquared"
        curves[label] = [component.unsquared_share or 0 for component in spectrum.components]
    for (label, shares), style in zip(curves.items(), ("-", "-."), strict=False):
        _curve(axes, shares, linestyle=style, label=f"{label}: {shares[spectrum.kept - 1]:.1%}")
    axes.set(title="Share of the whole matrix in the first K components", xlabel="K")
    axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")


def _curve(axes: Any, values: list[float], **style: str) -> None:
    axes.plot(range(1, len(values) + 1), values, marker="o" if len(values) <= 40 else "", **style)


def _mark_cut(axes: Any, spectrum: SpectrumTable) -> None:
    chosen = f", by {spectrum.criterion} ({spectrum.convention})" if spectrum.criterion else ""
    label = f"cut at K = {spectrum.kept}{chosen}"
    axes.axvline(spectrum.kept, color=_CUT_COLOUR, linestyle="--", label=label)
    axes.xaxis.get_major_locator().set_params(integer=True)
    axes.grid(alpha=0.3)
    axes.legend()
