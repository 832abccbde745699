"""Looking after a models folder: rolling back, checking, and removing old versions."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from wordkin.errors import DamagedModel, InputError, UnknownModel
from wordkin.store import catalog, publishing
from wordkin.store.model import label, verify


class Finding(NamedTuple):
    label: str
    fault: str | None


class Pruning(NamedTuple):
    removed: list[str]
    too_young: list[str]


def chosen_names(models: Path, name: str | None) -> list[str]:
    """One model that exists, or all of them."""
    if name is not None:
        catalog.current(models, name)
        return [name]
    if not models.is_dir():
        raise InputError(f"There is no models folder {models}. Name it with --models.")
    return catalog.names(models)


def use(models: Path, reference: str) -> str:
    """Make `NAME@VERSION` current, if it is sound."""
    if "@" not in reference:
        raise InputError(f"Say which version, as {reference}@VERSION. See `wordkin models list`.")
    folder = catalog.locate(models, reference)
    with _writing(models), publishing.model_lock(folder.parent):
        verify(folder)
        catalog.make_current(folder)
    return label(folder)


def check(models: Path, reference: str | None = None) -> Iterator[Finding]:
    """Read every checksum of one version, of one model, or of all."""
    if reference and "@" in reference:
        yield _check(catalog.locate(models, reference))
        return
    for name in chosen_names(models, reference):
        try:
            catalog.locate(models, name)
        except UnknownModel as error:
            yield Finding(name, f"The current version of {name} is missing. {error}")
        yield from (_check(models / name / version) for version in catalog.versions(models, name))


def prune(
    models: Path,
    name: str,
    *,
    keep: int,
    min_age: timedelta,
    shards: Path | None = None,
    dry_run: bool = False,
) -> Pruning:
    """Remove all but the current version, the newest `keep`, and those younger than `min_age`.

    Their kept shards go too, and so do the leftovers of dead builds.
    """
    if dry_run:
        return _plan(models, name, keep, min_age)
    kept_shards = catalog.shards_home(models, shards) / name
    with _writing(models):
        # A version leaves in one rename, so nobody can open half of it.
        with publishing.scratch(models / name) as trash, publishing.model_lock(models / name):
            plan = _plan(models, name, keep, min_age)
            for version in plan.removed:
                (models / name / version).rename(trash / version)
        if kept_shards.is_dir():
            with publishing.model_lock(kept_shards):
                publishing.clear_leftovers(kept_shards)
                for version in plan.removed:
                    if (kept_shards / version).is_dir():
                        shutil.rmtree(kept_shards / version)
    return plan


def _plan(models: Path, name: str, keep: int, min_age: timedelta) -> Pruning:
    current, plan = catalog.locate(models, name), Pruning([], [])
    for version in catalog.versions(models, name)[: -keep or None]:
        written = datetime.fromtimestamp((models / name / version).stat().st_mtime, UTC)
        if version != current.name:
            is_young = datetime.now(UTC) - written < min_age
            (plan.too_young if is_young else plan.removed).append(version)
    # Servers refuse a damaged current version, and still answer from an older one.
    if plan.removed and (fault := _check(current).fault):
        raise DamagedModel(f"Nothing of {name} was pruned, as its current version fails. {fault}")
    return plan


def _check(folder: Path) -> Finding:
    try:
        verify(folder)
    except DamagedModel as error:
        return Finding(label(folder), str(error))
    return Finding(label(folder), None)


@contextmanager
def _writing(models: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot change {error.filename or models}: {error.strerror}. Check its permissions."
        ) from error
