"""Looking after a models folder: rolling back, checking, and removing old versions."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal, NamedTuple

from wordkin.errors import DamagedModel, InputError, UnknownModel
from wordkin.store import catalog, publishing
from wordkin.store.checksums import label
from wordkin.store.kept_shards import belongs_to, verify_shards
from wordkin.store.model import verify

_REMEDIES: dict[int | None, str] = {
    **dict.fromkeys([errno.EACCES, errno.EPERM], "Check its permissions."),
    **dict.fromkeys([errno.ENOSPC, errno.EDQUOT], "Free some space, as `models prune` does."),
    errno.EROFS: "Run this where the folder is mounted for writing.",
}


class Finding(NamedTuple):
    label: str
    fault: str | None
    shards: Literal["checked", "unchecked"] | None = None  # those of format 1 have no checksums


class Pruning(NamedTuple):
    removed: list[str]
    too_young: list[str]
    stray_shards: list[str]  # built for this models folder, of versions that are not in it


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


def check(
    models: Path, reference: str | None = None, shards: Path | None = None
) -> Iterator[Finding]:
    """Read every checksum of one version, of one model, or of all, with their kept shards."""
    home = catalog.shards_home(models, shards)
    if reference and "@" in reference:
        yield _check(catalog.locate(models, reference), home)
        return
    for name in chosen_names(models, reference):
        try:
            catalog.locate(models, name)
        except UnknownModel as error:
            yield Finding(name, f"The current version of {name} is missing. {error}")
        for version in catalog.versions(models, name):
            yield _check(models / name / version, home)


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
    home = catalog.shards_home(models, shards)
    if dry_run:
        return _plan(models, home, name, keep, min_age)
    with _writing(models):
        with publishing.model_lock(models / name):
            plan = _plan(models, home, name, keep, min_age)
            _remove(models / name, plan.removed)
        if (home / name).is_dir():
            with publishing.model_lock(home / name):
                _remove(home / name, [*plan.removed, *plan.stray_shards])
    return plan


def _plan(models: Path, home: Path, name: str, keep: int, min_age: timedelta) -> Pruning:
    current, versions = catalog.locate(models, name), catalog.versions(models, name)
    plan = Pruning([], [], [])
    for version in versions[: -keep or None]:
        if version != current.name:
            is_young = _age(models / name / version) < min_age
            (plan.too_young if is_young else plan.removed).append(version)
    # Servers refuse a damaged current version, and still answer from an older one.
    if plan.removed and (fault := _check(current, home).fault):
        raise DamagedModel(f"Nothing of {name} was pruned, as its current version fails. {fault}")
    # A build places its shards just before it publishes, and may die in between.
    for kept in (home / name / one for one in catalog.versions(home, name) if one not in versions):
        if belongs_to(kept, models) and not publishing.is_in_use(kept) and _age(kept) >= min_age:
            plan.stray_shards.append(kept.name)
    return plan


def _age(folder: Path) -> timedelta:
    return datetime.now(UTC) - datetime.fromtimestamp(folder.stat().st_mtime, UTC)


def _remove(parent: Path, versions: list[str]) -> None:
    for version in versions:
        if (parent / version).is_dir():
            publishing.discard(parent / version)
    publishing.clear_leftovers(parent)


def _check(folder: Path, shards_home: Path) -> Finding:
    kept = shards_home / folder.parent.name / folder.name
    try:
        manifest = verify(folder)
        if not kept.is_dir():
            return Finding(label(folder), None)
        checksums = verify_shards(kept, manifest)
    except DamagedModel as error:
        return Finding(label(folder), str(error))
    return Finding(label(folder), None, "checked" if checksums else "unchecked")


@contextmanager
def _writing(models: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot change {error.filename or models}: {error.strerror}. "
            f"{_REMEDIES.get(error.errno, '')}".strip()
        ) from error
