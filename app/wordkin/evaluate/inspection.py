"""What a version's manifest says, with the figures that follow from it."""

from datetime import datetime

import numpy as np
from pydantic import BaseModel

from wordkin.formulas.spectrum import shares
from wordkin.recipe import Convention, Criterion
from wordkin.store.manifest import Manifest, Spectrum, Summary


class Component(BaseModel):
    """A singular value, and what the first `k` make up of the whole matrix."""

    k: int
    value: float
    squared_share: float
    unsquared_share: float | None


class SpectrumTable(BaseModel):
    kept: int
    criterion: Criterion | None
    convention: Convention | None
    squared_total: float
    unsquared_total: float | None
    unsquared_total_is_estimate: bool
    components: list[Component]


class Inspection(Summary):
    model: str
    created: datetime
    space_id: str
    format_version: int
    size: int
    parts: dict[str, int]  # bytes
    spectrum: SpectrumTable | None = None  # type: ignore[assignment]


def inspect_manifest(label: str, manifest: Manifest) -> Inspection:
    derived = {
        "model": label,
        "size": manifest.size,
        "parts": {
            part: sum(file.size for file in files.values())
            for part, files in manifest.parts.items()
        },
        "spectrum": manifest.spectrum and spectrum_table(manifest.spectrum),
    }
    return Inspection.model_validate(dict(manifest) | derived)


def spectrum_table(spectrum: Spectrum) -> SpectrumTable:
    values, total = np.array(spectrum.values), spectrum.unsquared_total
    squared = shares(values, spectrum.squared_total or np.inf, "squared")
    unsquared = shares(values, total, "unsquared") if total else [None] * len(values)
    components = [
        Component(k=k, value=row[0], squared_share=row[1], unsquared_share=row[2])
        for k, row in enumerate(zip(values, squared, unsquared, strict=True), 1)
    ]
    return SpectrumTable.model_validate(dict(spectrum) | {"components": components})
