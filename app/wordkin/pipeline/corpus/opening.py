"""Each file of a corpus as units, in order. Workers convert pages ahead of their turn."""

from collections import Counter, deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import chain, islice
from pathlib import Path

from wordkin.errors import InputError
from wordkin.pipeline.runtime.processes import process_map
from wordkin.pipeline.runtime.runner import Map, Runner
from wordkin.readers import formats
from wordkin.readers.diagnosis import diagnose
from wordkin.readers.pages.converting import Conversion, Fetched, PastLimit, attempt, fetch
from wordkin.readers.plain import Unit
from wordkin.readers.sources import Source, describe_replaced, display
from wordkin.readers.units import page_units, read_units
from wordkin.recipe import Reading

_DIAGNOSED_FILES, _DIAGNOSED_UNITS = 100, 200
_STORED_WARNINGS = 50  # the manifest keeps so many; the rest are only shown
_BYTES_PER_PROCESS = 2**21  # less takes no longer to convert than a process does to start


def open_files(
    runner: Runner, sources: Sequence[Source], reading: Reading
) -> Generator[tuple[Source, Iterator[Unit]], None, None]:
    """A stray file that cannot be read is named and left out."""
    pages = [source for source in sources if formats.format_of(source, reading) in formats.PAGES]
    with _converting_map(runner, pages) as run:
        conversions = run(partial(attempt, reading), (_fetched(page, reading) for page in pages))
        opener, failures = _Opener(runner, reading, conversions), list[InputError]()
        for done, source in enumerate(sources, 1):
            try:
                units = opener.open(source, diagnosing=done <= _DIAGNOSED_FILES)
            except InputError as error:
                if not formats.may_be_stray(source):
                    raise
                failures.append(error)
                if len(failures) == len(sources):
                    raise InputError(f"No file could be read. {failures[0]}") from error
                opener.warn(source, f"Passed over: {error}")
            else:
                yield source, units
            if len(sources) > 1:
                runner.progress.show_step(done, len(sources))
    if opener.replaced:
        names = {display(source.location): source.name for source in sources}
        by_name = Counter({names[file]: count for file, count in opener.replaced.items()})
        runner.progress.warn(describe_replaced(by_name))


class _Opener:
    def __init__(self, runner: Runner, reading: Reading, conversions: Iterator[Conversion]) -> None:
        self._progress, self._reading, self._conversions = runner.progress, reading, conversions
        self._diagnosed = set[str]()
        self.replaced = Counter[str]()

    def open(self, source: Source, diagnosing: bool) -> Iterator[Unit]:
        format = formats.format_of(source, self._reading)
        if format in formats.PAGES:
            return self._page_units(source, format, diagnosing)
        if format in formats.TABLES and formats.may_be_stray(source):
            deque(read_units(source, self._reading), 0)  # none of it counts unless all is sound
        units = read_units(source, self._reading, self.replaced)
        head = list(islice(units, _DIAGNOSED_UNITS))
        if not head and source.named_outright:
            raise InputError(f"{display(source.location)} is empty. Give a file that holds text.")
        if diagnosing and format != "conllu":
            self._diagnose(source, head)
        return chain(head, units)

    def _page_units(self, source: Source, format: str, diagnosing: bool) -> Iterator[Unit]:
        page, replaced = next(self._conversions)
        is_light = format in formats.LIGHT_MARKUP
        if isinstance(page, PastLimit) and is_light and self._reading.format == "auto":
            self.warn(source, f"Read as plain text: {page}")
            plain = self._reading.model_copy(update={"format": "text"})
            return read_units(source, plain, self.replaced)
        if isinstance(page, InputError):
            raise page
        if not page.text and (source.named_outright or not is_light):
            raise InputError(f"{display(source.location)} has no text to read.")
        for warning in page.warnings:
            self.warn(source, f"{source.name} {warning}")
        self.replaced += replaced
        if diagnosing:
            self._diagnose(source, [Unit(page.text, 0)])
        return page_units(page, source, self._reading)

    def _diagnose(self, source: Source, head: list[Unit]) -> None:
        for warning in diagnose([unit.text[:2000] for unit in head], self._reading):
            if warning not in self._diagnosed:
                self._diagnosed.add(warning)
                self.warn(source, f"{source.name} {warning}")

    def warn(self, source: Source, message: str) -> None:
        message = message.replace(display(source.location), source.name)  # no absolute path
        is_stored = len(self._progress.warnings) < _STORED_WARNINGS
        (self._progress.warn if is_stored else self._progress.show_warning)(message)


def _fetched(source: Source, reading: Reading) -> Fetched | InputError:
    try:
        return fetch(source, formats.format_of(source, reading))
    except InputError as error:
        return error


def _size(source: Source) -> int:
    try:
        return Path(source.location).stat().st_size
    except OSError:  # a URL
        return 2**16


def _converting_map(runner: Runner, pages: Sequence[Source]) -> AbstractContextManager[Map]:
    """The parsers hold the interpreter's lock, so threads would only take turns."""
    processes = min(runner.workers, len(pages), sum(map(_size, pages)) // _BYTES_PER_PROCESS)
    has_cluster = runner.shared_map is not runner.local_map
    if processes < 2 or runner.frugal or has_cluster:
        return nullcontext(runner.shared_map)
    return process_map(processes)
