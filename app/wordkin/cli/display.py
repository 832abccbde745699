"""A build's progress: bars on a terminal, and plain lines in a log."""

import shlex
import sys
import time
from pathlib import Path
from types import TracebackType
from typing import Self

from rich import filesize
from rich import progress as bars
from rich.console import Console

from wordkin.pipeline.runtime.progress import Progress
from wordkin.store.model import Model
from wordkin.text.printable import printable

_SMALL_CORPUS = 10_000_000  # tokens


class Display(Progress):
    def __init__(self, seconds_between_lines: float = 30) -> None:
        super().__init__()
        self._seconds_between_lines = seconds_between_lines
        self._console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
        self._live = sys.stderr.isatty()
        self._bars = bars.Progress(
            bars.SpinnerColumn(),
            bars.TextColumn("{task.description:<10}"),
            bars.BarColumn(),
            bars.MofNCompleteColumn(),
            bars.TimeElapsedColumn(),
            console=self._console,
            transient=True,
        )
        self._task = self._bars.add_task("", total=None, visible=False)
        self._stage, self._last_line = "", time.monotonic()

    def __enter__(self) -> Self:
        if self._live:
            self._bars.start()
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if self._live:
            self._bars.stop()

    def show_start(self, stage: str) -> None:
        self._stage, self._last_line = stage, time.monotonic()
        self._bars.remove_task(self._task)
        self._task = self._bars.add_task(stage, total=None)

    def show_step(self, done: int, total: int | None) -> None:
        # A stage has several passes, and rich stops a task's clock once its bar is full.
        self._bars.tasks[0].total = total
        self._bars.update(self._task, completed=done if done != total else done - 1)
        if not self._live and time.monotonic() - self._last_line > self._seconds_between_lines:
            self._last_line = time.monotonic()
            self.show_note(f"{self._stage:<10} {done:,}" + (f" of {total:,}" if total else ""))

    def show_end(self, stage: str, seconds: float) -> None:
        self.hide_bar()
        self.show_note(f"{stage:<10} {seconds:6.1f} s")

    def hide_bar(self) -> None:
        self._bars.update(self._task, visible=False)

    def show_note(self, message: str) -> None:
        self._console.print(printable(message))

    def show_warning(self, message: str) -> None:
        self._console.print(f"warning: {printable(message)}", style="yellow")


def print_summary(model: Model, models: Path) -> None:
    manifest = model.manifest
    shape = f"{manifest.dim} dimensions" if manifest.dim else "sparse rows"
    print(f"Published {model.label}: {manifest.words:,} words, {shape}.")
    if manifest.recipe and manifest.corpus:
        print(
            f"Recipe {manifest.recipe.name}, {manifest.corpus.tokens:,} tokens, "
            f"{sum(manifest.timings.values()):.1f} s, {filesize.decimal(manifest.size)} on disk."
        )
    if prior := manifest.prior:
        print(f"The prior {prior.name} added {prior.general_words:,} general words.")
    if lineage := manifest.updated_from:
        if lineage.mean_cosine is None:
            print(f"Its vectors cannot be compared with those of {lineage.version}.")
        else:
            print(f"Mean cosine with the vectors of {lineage.version}: {lineage.mean_cosine:.3f}.")
    folder = "" if models == Path("models") else f" --models {shlex.quote(str(models))}"
    print(printable(f"Serve it with: wordkin serve{folder} --default-model {model.name}"))
    small = manifest.corpus and manifest.corpus.tokens < _SMALL_CORPUS
    if small and manifest.dim and not manifest.prior:
        print("This corpus is small. For better neighbours and more words, add --prior general.")
