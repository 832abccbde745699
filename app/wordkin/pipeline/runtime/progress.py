"""What a build says while it runs."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

logger = logging.getLogger("wordkin.build")
_STORED_WARNINGS = 50


class Progress:
    """Keeps timings and warnings for the manifest, and logs them. A display overrides `show_*`."""

    def __init__(self) -> None:
        self.timings: dict[str, float] = {}
        self.warnings: list[str] = []

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        self.show_start(name)
        yield
        seconds = time.perf_counter() - started
        self.timings[name] = round(self.timings.get(name, 0) + seconds, 3)
        self.show_end(name, seconds)

    def warn(self, message: str) -> None:
        self.warnings.append(message)
        self.show_warning(message)

    def warn_of_file(self, message: str) -> None:
        """Every file is named, but the manifest keeps only the first few."""
        (self.warn if len(self.warnings) < _STORED_WARNINGS else self.show_warning)(message)

    def show_start(self, stage: str) -> None:
        logger.info("%s ...", stage)

    def show_step(self, done: int, total: int | None) -> None:
        logger.debug("%d of %s", done, total or "?")

    def show_end(self, stage: str, seconds: float) -> None:
        logger.info("%s took %.1f s", stage, seconds)

    def show_note(self, message: str) -> None:
        logger.info("%s", message)

    def show_warning(self, message: str) -> None:
        logger.warning("%s", message)
