"""The versions that a worker has loaded, kept in step with the models folder.

Loading happens on other threads. They replace whole dictionaries, so a request for a current
version takes no lock.
"""

import asyncio
import gc
import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from wordkin.api import logs
from wordkin.api.metrics import Metrics
from wordkin.api.problems import NotReady
from wordkin.api.settings import Settings
from wordkin.errors import DamagedModel, InputError, UnknownModel
from wordkin.query.space import Space
from wordkin.store import catalog
from wordkin.store.held_files import HeldFiles
from wordkin.store.model import Model, label, verify

_CHECKED_BEFORE_READY = 100_000_000  # bytes; a larger version's checksums are read just after


class _Refusal(NamedTuple):
    files: list[tuple[str, int, int]]  # as they were, so that a copy that goes on is tried again
    reason: str


class Registry:
    def __init__(self, settings: Settings, metrics: Metrics) -> None:
        self._settings, self._metrics = settings, metrics
        self._models = settings.models.absolute()
        self.current: dict[str, Space] = {}
        self._pinned: dict[str, Space] = {}  # the least recently used first
        self._refused: dict[Path, _Refusal] = {}
        self._faults: dict[str, str] = {}
        self._unchecked: list[Space] = []
        self._held = WeakKeyDictionary[Space, HeldFiles]()
        self._refreshing, self._pinning = threading.Lock(), threading.Lock()
        self._loading_pinned = ThreadPoolExecutor(1)
        self._starting = True

    @property
    def default(self) -> str | None:
        names = {*self.current, *self._faults}
        return self._settings.default_model or (names.pop() if len(names) == 1 else None)

    def open(self) -> None:
        """Load every model's current version, or say why there is nothing to serve."""
        try:
            self._refresh()
        except OSError as error:
            raise InputError(
                f"Cannot read the models folder {self._settings.models}: {error.strerror}. "
                "Name it with --models, or make it with `wordkin build`."
            ) from error
        if "@" in (default := self._settings.default_model or ""):
            self._load_pinned(default)
        self._starting = False
        if not self._settings.allow_empty:
            self.check_ready()

    def check_ready(self) -> None:
        if not self.current:
            raise NotReady(
                " ".join(self._faults.values())
                or "The models folder holds no model. Make one with `wordkin build`, "
                "or try `wordkin demo`."
            )
        default = (self._settings.default_model or "").partition("@")[0]
        if default and default not in self.current:
            served = f"It is not among the models: {', '.join(self.current)}."
            raise NotReady(
                f"The default model {default!r} cannot be served. "
                f"{self._faults.get(default, served)}"
            )

    async def watch(self) -> None:
        await asyncio.to_thread(self._check_late)
        while True:
            await asyncio.sleep(self._settings.reload_seconds)
            before = self.folders()
            try:
                await asyncio.to_thread(self._refresh)
            except Exception as error:  # such as a volume that is away for a moment
                logs.log("models folder unreadable", logging.ERROR, reason=repr(error))
            if before - self.folders():
                gc.collect()  # a failed request's traceback may still hold the old version

    async def space(self, reference: str | None) -> Space:
        reference = reference or self.default
        if reference is None:
            self.check_ready()
            raise InputError(f"Choose a model with model=NAME. Models: {', '.join(self.current)}.")
        name, pinned, version = reference.partition("@")
        space = self.current.get(name)
        if space and (not pinned or version == space.stored.version):
            return space
        return await (self._pin(reference) if pinned else self._newcomer(name))

    def folders(self) -> set[Path]:
        return {space.stored.folder for space in [*self.current.values(), *self._pinned.values()]}

    def held_files(self, space: Space) -> dict[str, Path]:
        return self._held[space].paths

    async def _newcomer(self, name: str) -> Space:
        if name not in self._faults:
            catalog.current(self._models, name)  # raises UnknownModel
            await asyncio.to_thread(self._refresh)
        if space := self.current.get(name):
            return space
        raise DamagedModel(self._faults.get(name, f"{name} cannot be loaded."))

    async def _pin(self, reference: str) -> Space:
        if space := self._pinned.get(reference):
            return self._note_use(reference, space)
        catalog.locate(self._models, reference)  # a wrong name need not wait for others' loads
        return await asyncio.wrap_future(self._loading_pinned.submit(self._load_pinned, reference))

    def _load_pinned(self, reference: str) -> Space:
        space = self._pinned.get(reference) or self._load(catalog.locate(self._models, reference))
        return self._note_use(reference, space)

    def _note_use(self, reference: str, space: Space) -> Space:
        with self._pinning:
            others = [pair for pair in self._pinned.items() if pair[0] != reference]
            self._pinned = dict([*others, (reference, space)][-self._settings.max_pinned :])
        return space

    def _refresh(self) -> None:
        with self._refreshing:
            # A model goes only with its folder: a copy may replace `current` in two steps.
            present = {entry.name for entry in self._models.iterdir()}
            self.current = {name: one for name, one in self.current.items() if name in present}
            self._faults = {name: one for name, one in self._faults.items() if name in present}
            for name in catalog.names(self._models):
                try:
                    self._follow(name)
                except (UnknownModel, DamagedModel, OSError) as error:
                    self._refuse(name, str(error))

    def _follow(self, name: str) -> None:
        folder = catalog.locate(self._models, name)
        if name not in self.current or self.current[name].stored.folder != folder:
            space = self._pinned.get(label(folder)) or self._load(folder)
            self.current = dict(sorted({**self.current, name: space}.items()))
            logs.log("version loaded", model=space.label)
            self._metrics.expect_reloads(name)
            if not self._starting:
                self._metrics.count_reload(name, "loaded")
        self._faults = {other: fault for other, fault in self._faults.items() if other != name}

    def _refuse(self, name: str, reason: str) -> None:
        if self._faults.get(name) != reason:
            self._faults = {**self._faults, name: reason}
            serving = self.current[name].label if name in self.current else None
            logs.log("version refused", logging.ERROR, model=name, reason=reason, serving=serving)
            self._metrics.count_reload(name, "refused")

    def _load(self, folder: Path) -> Space:
        files = _listing(folder)
        if (refusal := self._refused.get(folder)) and refusal.files == files:
            raise DamagedModel(refusal.reason)
        try:
            later = self._starting and sum(size for _, size, _ in files) > _CHECKED_BEFORE_READY
            verify(folder, checksums=not later)
            space = Space(Model(folder))
            self._held[space] = HeldFiles(space.stored)
        except (DamagedModel, ValueError) as error:
            self._refused[folder] = _Refusal(files, str(error))
            raise DamagedModel(str(error)) from error
        if later:
            self._unchecked.append(space)
        return space

    def _check_late(self) -> None:
        while self._unchecked:
            model = self._unchecked.pop().stored
            try:
                verify(model.folder)
            except DamagedModel as error:
                with self._refreshing:
                    kept = self.current.items()
                    self.current = {name: one for name, one in kept if one.stored is not model}
                    self._refuse(model.name, str(error))


def _listing(folder: Path) -> list[tuple[str, int, int]]:
    try:
        found = [(path.name, path.stat()) for path in sorted(folder.iterdir())]
    except OSError as error:
        raise DamagedModel(f"{label(folder)} cannot be read ({error.strerror}).") from error
    return [(name, status.st_size, status.st_ctime_ns) for name, status in found]
