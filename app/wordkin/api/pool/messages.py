"""What the server and a pool process say to each other, as pickles over a pair of pipes.

The server sends `Start` once, and the process says that it is ready. Then, for each `Job`,
the process asks `WhichVersion` as often as its handler opens a model, and ends with a `Reply`.
Either side may answer with an exception instead.
"""

import pickle
from collections.abc import Collection
from pathlib import Path
from typing import IO, Any, NamedTuple

from wordkin.api.settings import Settings
from wordkin.store.checksums import Stamps


class Start(NamedTuple):
    settings: Settings
    niceness: int


class Job(NamedTuple):
    scope: dict[str, Any]
    body: list[bytes]
    loaded: Collection[Path]  # the versions that are still worth keeping open


class WhichVersion(NamedTuple):
    reference: str | None


class Version(NamedTuple):
    folder: Path
    stamps: Stamps  # of its files when they passed their checksums in the server


def ask(message: object, outward: IO[bytes], inward: IO[bytes]) -> Any:
    pickle.dump(message, outward)
    outward.flush()
    return pickle.load(inward)
