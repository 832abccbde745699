"""Word similarity from your own text. `build` makes a model, and `load` opens one."""

from wordkin.errors import (
    DamagedModel,
    InputError,
    LimitExceeded,
    ReadOnly,
    StorageFailed,
    Unanswerable,
    UnknownDocument,
    UnknownModel,
    UnknownWord,
    WordkinError,
)
from wordkin.library import build, load, sync, update

__all__ = [
    "DamagedModel",
    "InputError",
    "LimitExceeded",
    "ReadOnly",
    "StorageFailed",
    "Unanswerable",
    "UnknownDocument",
    "UnknownModel",
    "UnknownWord",
    "WordkinError",
    "build",
    "load",
    "sync",
    "update",
]
