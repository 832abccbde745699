"""The versions that a worker has loaded, kept in step with the models folder.

Loading happens on other threads. They replace whole dictionaries, so a request for a current
version takes no lock.
"""

import asyncio
import gc
import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from wordkin.api import logs
from wordkin.api.metrics import Metrics
from wordkin.api.problems import NotReady
from wordkin.api.settings import Settings
from wordkin.errors import DamagedModel, InputError, UnknownModel
from wordkin.space import Space
from wordkin.store import catalog
from wordkin.store.checksums import Stamp, label, stamp_of
from wordkin.store.model import Model

_LOAD_FAILURES = (UnknownModel, DamagedModel, OSError)


class _Refusal(NamedTuple):
    files: dict[str, Stamp | None]  # as they were, so that a copy that goes on is tried again
    reason: str


class Registry:
    def __init__(self, settings: Settings, metrics: Metrics, shared: Path | None = None) -> None:
        """`shared` is a scratch folder that all of a server's workers have."""
        self._settings, self._metrics = settings, metrics
        self._models = settings.models.absolute()
        self.current: dict[str, Space] = {}
        self.default = settings.default_model
        self._sole_models = _SoleModels(shared)
        self._pinned: dict[str, Space] = {}  # the least recently used first
        self._refused: dict[Path, _Refusal] = {}
        self._faults: dict[str, str] = {}  # by NAME, or by the default's NAME@VERSION
        self._refreshing, self._pinning = threading.Lock(), threading.Lock()
        self._loading_pinned = ThreadPoolExecutor(1)
        self._starting = True

    def open(self) -> None:
        """Load every model's current version, or say why there is nothing to serve."""
        try:
            self._refresh()
        except OSError as error:
            raise InputError(
                f"Cannot read the models folder {self._settings.models}: {error.strerror}. "
                "Name it with --models, or make it with `wordkin build`."
            ) from error
        self._starting = False
        if not self._settings.allow_empty:
            self.check_ready()

    def check_ready(self) -> None:
        if not self.spaces():
            raise NotReady(
                " ".join(dict.fromkeys(self._faults.values()))
                or "The models folder holds no model. Make one with `wordkin build`, "
                "or try `wordkin demo`."
            )
        default = self._settings.default_model
        if default and not self._loaded(default):
            served = f"It is not among the models: {', '.join(self.current)}."
            raise NotReady(
                f"The default model {default!r} cannot be served. "
                f"{self._faults.get(default, served)}"
            )

    async def watch(self) -> None:
        while True:
            before = self.folders()
            await asyncio.sleep(self._settings.reload_seconds)
            await self._catch_up()
            if before - self.folders():
                gc.collect()  # a failed request's traceback may still hold the old version

    async def space(self, reference: str | None) -> Space:
        reference = reference or self.default
        if reference is None:
            self.check_ready()
            raise InputError(f"Choose a model with model=NAME. Models: {', '.join(self.current)}.")
        space = self._loaded(reference)
        if space and not space.stored.files.look_unchanged():
            await self._catch_up()
            space = self._loaded(reference)
        if space:
            return self._note_use(space) if reference in self._pinned else space
        if "@" not in reference:
            return await self._newcomer(reference)
        catalog.locate(self._models, reference)  # a wrong name need not wait for others' loads
        return await asyncio.wrap_future(self._loading_pinned.submit(self._pin, reference))

    def spaces(self) -> list[Space]:
        return [*self.current.values(), *self._pinned.values()]

    def folders(self) -> set[Path]:
        return {space.stored.folder for space in self.spaces()}

    def _loaded(self, reference: str) -> Space | None:
        name, pinned, version = reference.partition("@")
        space = self.current.get(name)
        if space and (not pinned or version == space.stored.version):
            return space
        return self._pinned.get(reference)

    async def _newcomer(self, name: str) -> Space:
        if name not in self._faults:
            catalog.current(self._models, name)  # raises UnknownModel
            await self._catch_up()
        if space := self.current.get(name):
            return space
        raise DamagedModel(self._faults.get(name, f"{name} cannot be loaded."))

    def _pin(self, reference: str) -> Space:
        return self._note_use(self._load(catalog.locate(self._models, reference)))

    def _note_use(self, space: Space) -> Space:
        with self._pinning:
            others = {label: one for label, one in self._pinned.items() if label != space.label}
            pinned = others | {space.label: space}
            evictable = [label for label in pinned if label != self.default]
            for old in evictable[: -self._settings.max_pinned]:
                del pinned[old]
            self._pinned = pinned
        return space

    async def _catch_up(self) -> None:
        try:
            await asyncio.to_thread(self._refresh)
        except Exception as error:  # such as a volume that is away for a moment
            logs.log("models folder unreadable", logging.ERROR, reason=repr(error))

    def _refresh(self) -> None:
        with self._refreshing:
            self._withdraw_changed()
            # A model goes only with its folder: a copy may replace `current` in two steps.
            present = {entry.name for entry in self._models.iterdir()}
            self._faults = {name: one for name, one in self._faults.items() if name in present}
            for name in catalog.names(self._models):
                self._follow(name)
            if not self._settings.default_model:
                self.default = self._sole_models.default_among({*self.current, *self._faults})
            elif "@" in (default := self._settings.default_model) and not self._loaded(default):
                try:
                    self._pin(default)
                except _LOAD_FAILURES as error:
                    self._faults = {**self._faults, default: str(error)}

    def _withdraw_changed(self) -> None:
        """Let go of versions that were pruned, replaced or damaged."""
        stale = {space for space in self.spaces() if not space.stored.files.recheck()}
        for space in stale:
            logs.log("version withdrawn", logging.WARNING, model=space.label)
        self.current = {name: one for name, one in self.current.items() if one not in stale}
        with self._pinning:
            self._pinned = {name: one for name, one in self._pinned.items() if one not in stale}

    def _follow(self, name: str) -> None:
        try:
            self._serve(name, catalog.locate(self._models, name))
        except _LOAD_FAILURES as error:
            had = self.current.get(name)
            if not had:
                self._serve_newest_sound(name)
            serving = self.current.get(name)
            if self._faults.get(name) != str(error) or serving is not had:
                self._faults = {**self._faults, name: str(error)}
                line = {"model": name, "reason": str(error), "serving": serving and serving.label}
                logs.log("version refused", logging.ERROR, **line)
                self._metrics.count_reload(name, "refused")
        else:
            self._faults = {other: one for other, one in self._faults.items() if other != name}

    def _serve_newest_sound(self, name: str) -> None:
        for version in reversed(catalog.versions(self._models, name)):
            with suppress(*_LOAD_FAILURES):
                return self._serve(name, self._models / name / version)

    def _serve(self, name: str, folder: Path) -> None:
        if name not in self.current or self.current[name].stored.folder != folder:
            space = self._load(folder)
            self.current = dict(sorted({**self.current, name: space}.items()))
            logs.log("version loaded", model=space.label)
            self._metrics.expect_reloads(name)
            if not self._starting:
                self._metrics.count_reload(name, "loaded")

    def _load(self, folder: Path) -> Space:
        if (space := self._loaded(label(folder))) and space.stored.files.look_unchanged():
            return space
        files = _listing(folder)
        if (refusal := self._refused.get(folder)) and refusal.files == files:
            raise DamagedModel(refusal.reason)
        try:
            return Space(Model(folder))
        except (DamagedModel, ValueError) as error:
            self._refused[folder] = _Refusal(files, str(error))
            raise DamagedModel(str(error)) from error


class _SoleModels:
    """The models that have been a server's only one. The first that is still there is the default.

    The list is also kept in the workers' shared folder, so that a replaced worker agrees.
    """

    def __init__(self, shared: Path | None) -> None:
        self._file = shared / "sole-models" if shared else None
        self._names: list[str] = []

    def default_among(self, present: set[str]) -> str | None:
        if self._file and self._file.exists():
            self._names = self._file.read_text(encoding="utf-8").split()
        if len(present) == 1 and present.isdisjoint(self._names):
            self._names += present
            if self._file:
                with suppress(OSError), self._file.open("a", encoding="utf-8") as file:
                    file.write(f"{self._names[-1]}\n")
        return next((name for name in self._names if name in present), None)


def _listing(folder: Path) -> dict[str, Stamp | None]:
    try:
        return {path.name: stamp_of(path) for path in folder.iterdir()}
    except OSError as error:
        raise DamagedModel(f"{label(folder)} cannot be read ({error.strerror}).") from error
