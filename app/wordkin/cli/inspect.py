"""`wordkin inspect`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from pydantic import BaseModel
from rich import filesize

from wordkin.cli.common import DEFAULT_MODELS, ModelReference, ModelsFolder
from wordkin.cli.report import AsJson, print_json, print_table
from wordkin.recipe import Recipe

if TYPE_CHECKING:
    from wordkin.evaluate.inspection import Inspection, SpectrumTable

_LANDMARKS = {*range(1, 11), 15, 20, 30, 50, 75, 100, 150, 200, 300, 400, 500, 750, 1000}


def inspect(
    name: ModelReference,
    models: ModelsFolder = DEFAULT_MODELS,
    as_json: AsJson = False,
    plot: Annotated[
        Path | None, typer.Option(help="Draw the spectrum to this .png or .svg file.")
    ] = None,
) -> None:
    """Show a model's recipe, corpus, parts, timings and spectrum."""
    from wordkin.evaluate.inspection import inspect_manifest
    from wordkin.evaluate.plot import draw_spectrum
    from wordkin.store import catalog
    from wordkin.store.checksums import label
    from wordkin.store.model import read_manifest

    folder = catalog.locate(models, name)
    inspection = inspect_manifest(label(folder), read_manifest(folder))
    if plot:
        draw_spectrum(inspection, plot)
        print(f"Drew the spectrum to {plot}.", file=sys.stderr)
    (print_json if as_json else _print)(inspection)


def _print(found: "Inspection") -> None:
    shape = f"{found.dim} dimensions" if found.dim else "sparse rows"
    print(f"{found.model}: {found.words:,} words, {shape}")
    print_table(list(_facts(found)), numbers=False)
    sizes = {**found.parts, "total": found.size}
    print_table([("part", "size"), *((part, filesize.decimal(n)) for part, n in sizes.items())])
    seconds = {**found.timings, "total": sum(found.timings.values())}
    print_table([("stage", "seconds"), *((stage, f"{s:.1f}") for stage, s in seconds.items())])
    if found.spectrum:
        _print_spectrum(found.spectrum)


def _facts(found: "Inspection") -> Iterator[tuple[str, str]]:
    yield "created", f"{found.created:%Y-%m-%d %H:%M:%S} UTC"
    yield "space id", found.space_id
    if found.updated_from:
        yield "updated from", _settings(found.updated_from)
    yield "tokenizer", _settings(found.tokenizer)
    yield from _recipe(found.recipe) if found.recipe else [("recipe", "none: imported vectors")]
    if found.prior:
        yield "prior", _settings(found.prior)
    if found.corpus:
        figures = found.corpus.model_dump(exclude={"digest"}, exclude_none=True)
        yield "corpus", ", ".join(f"{name} {number:,}" for name, number in figures.items())
        yield "digest", found.corpus.digest
    if found.mutual_information is not None:
        yield "mutual information", f"{found.mutual_information:.4f} bits, in view 1's counts"
    yield from (("warning", warning) for warning in found.warnings)


def _recipe(recipe: Recipe) -> Iterator[tuple[str, str]]:
    """The settings that took effect. `--json` has them all."""
    order = ["minkowski_r"] * (recipe.metric == "minkowski")
    yield "recipe", _settings(recipe, "name", "metric", *order, "pmi_window", "sentence_counts")
    yield "  reading", _settings(recipe.reading, "format", "encoding", "unit", "document")
    yield "  selection", _settings(recipe.selection, "min_count")
    for number, view in enumerate(recipe.views, 1):
        window = ("window", "shape", "direction") if view.context == "window" else ()
        smoothing = ["alpha"] * (view.weighting in ("pmi", "ppmi", "log-ratio"))
        yield f"  view {number}", _settings(view, "context", *window, "weighting", *smoothing)
    shown = {"none": (), "variance": ("dim",), "svd": ("dim", "exponent")}[recipe.reduction.method]
    yield "  reduction", _settings(recipe.reduction, "method", *shown)
    if recipe.reduction.method != "none":
        yield "  refinements", _settings(recipe.refinements)


def _settings(section: BaseModel, *always: str) -> str:
    """All of a section's settings; or else those named, and any that differ from the default."""
    settings = section.model_dump(mode="json")
    if always:
        changed = {} if isinstance(section, Recipe) else section.model_dump(exclude_defaults=True)
        settings = {name: v for name, v in settings.items() if name in always or name in changed}
    if "stop_words" in settings:
        settings["stop_words"] = len(settings["stop_words"])
    return ", ".join(f"{name} {value}" for name, value in settings.items())


def _print_spectrum(spectrum: "SpectrumTable") -> None:
    estimated = spectrum.unsquared_total_is_estimate
    mark = "~" if estimated else ""
    rows = [("K", "singular value", "squared share", "unsquared share", "")]
    for row in spectrum.components:
        if row.k in _LANDMARKS or row.k in (spectrum.kept, len(spectrum.components)):
            unsquared = "-" if row.unsquared_share is None else f"{mark}{row.unsquared_share:.1%}"
            cut = "<- cut" if row.k == spectrum.kept else ""
            rows.append(
                (str(row.k), f"{row.value:,.3f}", f"{row.squared_share:.1%}", unsquared, cut)
            )
    print_table(rows)
    print("\nA share is what the first K components make up of the whole matrix.")
    print(f"Squared total: {spectrum.squared_total:,.1f}.")
    if spectrum.unsquared_total is None:
        print("Unsquared total: unknown, as an update does not estimate it.")
    else:
        caveat = ", an estimate, as it needs every singular value" if estimated else ""
        print(f"Unsquared total: {mark}{spectrum.unsquared_total:,.1f}{caveat}.")
    if spectrum.criterion:
        print(f"K was chosen by {spectrum.criterion}, under the {spectrum.convention} convention.")
