"""What `--updatable` keeps with a version, outside the models folder: its names and checksums.

    SHARD/*.npy          a stretch of the corpus as numbers, for each shard that the tally lists
    ledger.json          the tally: what has been read
    checksums.json       every other file's size and SHA-256 (from model format 2)
    models.txt           the way from here to the version's models folder (from format 3)

The other names below are there if the recipe needs them.
"""

import os
from collections.abc import Mapping
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from pydantic import BaseModel, TypeAdapter

from wordkin.errors import DamagedModel
from wordkin.store import catalog
from wordkin.store.checksums import checksum, label
from wordkin.store.manifest import Manifest, StoredFile

TALLY = "ledger.json"
BASIS = "basis.npy"
NEIGHBORHOODS = "neighborhoods.npz"
SEEN_LINES = "seen-lines.sqlite"
PRIOR_LOCATION = "prior.txt"
_CHECKSUMS = "checksums.json"
_OWNER = "models.txt"
_FIRST_FORMAT_WITH_CHECKSUMS = 2

Checksums = dict[str, StoredFile]  # by each file's path within the folder
_AS_JSON = TypeAdapter(Checksums)


class _Listing(BaseModel):
    shards: list[str]


def shard_file(shard: Path, field: str) -> Path:
    return shard / f"{field}.npy"


def note_owner(folder: Path, models: Path) -> None:
    (folder / _OWNER).write_bytes(_way_to(models, folder))


def belongs_to(folder: Path, models: Path) -> bool:
    """Several models folders may keep their shards in one place."""
    owner = folder / _OWNER
    return owner.is_file() and owner.read_bytes() == _way_to(models, folder)


def _way_to(models: Path, folder: Path) -> bytes:
    return os.fsencode(os.path.relpath(models.resolve(), folder.resolve()))


def seal(folder: Path, version: str, inherited: Mapping[str, StoredFile]) -> Path:
    """Give a finished scratch folder its checksums, and its place as `version`'s.

    A shard that an update shares with its predecessor keeps its `inherited` checksums.
    """
    checksums = {}
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        name = path.relative_to(folder).as_posix()
        known = inherited.get(name) if path.parent != folder else None
        checksums[name] = known or StoredFile(size=path.stat().st_size, sha256=checksum(path))
    (folder / _CHECKSUMS).write_bytes(_AS_JSON.dump_json(checksums, indent=1))
    for path in [*folder.rglob("*"), folder]:
        catalog.sync(path)
    kept = folder.rename(folder.parent / version)
    catalog.sync(kept.parent)
    return kept


def verify_shards(folder: Path, manifest: Manifest) -> Checksums:
    """Raise DamagedModel unless what was kept with a version is sound."""
    try:
        if manifest.format_version < _FIRST_FORMAT_WITH_CHECKSUMS:
            _check_agreement(folder)
            return {}
        checksums = _AS_JSON.validate_json((folder / _CHECKSUMS).read_bytes())
        for name, expected in checksums.items():
            if checksum(folder / name) != expected.sha256:
                raise _damaged(folder, f"{name} fails its checksum")
    except OSError as error:
        fault = f"{Path(error.filename or folder).name} cannot be read ({error.strerror})"
        raise _damaged(folder, fault) from error
    except (ValueError, EOFError, IndexError, BadZipFile) as error:
        raise _damaged(folder, "a file is cut short or garbled") from error
    return checksums


def _check_agreement(folder: Path) -> None:
    """With no checksums to go by: each array must be whole, and the tokens fit their counts."""
    for path in folder.rglob("*.npy"):
        np.load(path, mmap_mode="r")
    if (folder / NEIGHBORHOODS).exists():
        with np.load(folder / NEIGHBORHOODS) as arrays:
            dict(arrays)  # a zip file has checksums of its own
    for name in _Listing.model_validate_json((folder / TALLY).read_bytes()).shards:
        tokens = np.load(shard_file(folder / name, "tokens"))
        counts = np.load(shard_file(folder / name, "tallies"))[:, 0]
        words = np.minimum(tokens[tokens >= 0], len(counts))
        if not np.array_equal(np.bincount(words, minlength=len(counts)), counts):
            raise _damaged(folder, f"the tokens of {name} disagree with its counts")


def _damaged(folder: Path, fault: str) -> DamagedModel:
    return DamagedModel(
        f"The token shards of {label(folder)} are damaged: {fault}. "
        "Copy them again, or build again with --updatable."
    )
