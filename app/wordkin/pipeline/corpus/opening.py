"""Each file of a corpus as parts, in order. Workers convert pages ahead of their turn."""

from collections import Counter, deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import chain, islice
from pathlib import Path

from wordkin.errors import InputError
from wordkin.pipeline.runtime.processes import process_map
from wordkin.pipeline.runtime.progress import Progress
from wordkin.pipeline.runtime.runner import Map, Runner
from wordkin.readers import formats
from wordkin.readers.corpus import Part, fetched, read_parts
from wordkin.readers.diagnosis import diagnose
from wordkin.readers.finding import Found
from wordkin.readers.pages.converting import attempt
from wordkin.readers.sources import Source, describe_replaced, display
from wordkin.recipe import Recipe

_DIAGNOSED_FILES, _DIAGNOSED_UNITS = 100, 200
_BYTES_PER_PROCESS = 2**21  # less takes no longer to convert than a process does to start
_LARGE_SHARE = 0.25
_UNLESS_TOLD = "Nothing was published. Mend that, or add --allow-unread to go on without."


class CorpusFiles:
    """A stray file that cannot be read is named and left out, but a large share stops the build."""

    def __init__(
        self, found: Found, recipe: Recipe, progress: Progress, allow_unread: bool
    ) -> None:
        self.sources, self._recipe, self._progress = found.sources, recipe, progress
        self.found, self.opened = found, list[str]()  # the names of those that could be read
        self._allow_unread, self._total = allow_unread, len(found.sources) + len(found.unread)
        self._unread, self._diagnosed = list[str](), set[str]()
        for note in found.notes:
            progress.show_note(note)
        for unread in found.unread:
            self._pass_over(unread.reason)

    def open(self, runner: Runner) -> Generator[tuple[Source, Iterator[Part]], None, None]:
        reading, replaced = self._recipe.reading, Counter[str]()
        pages = [s for s in self.sources if formats.format_of(s, reading) in formats.PAGES]
        with _converting_map(runner, pages) as run:
            conversions = run(partial(attempt, reading), (fetched(page, reading) for page in pages))
            for done, source in enumerate(self.sources, 1):
                format = formats.format_of(source, reading)
                conversion = next(conversions) if format in formats.PAGES else None
                parts = read_parts(
                    source, reading, replaced, conversion, self._recipe.keep_documents
                )
                try:
                    if format in formats.RECORDS and formats.may_be_stray(source):
                        # None of it counts unless all is sound.
                        deque(read_parts(source, reading, metadata=False), 0)
                    head = _head(parts)
                except InputError as error:
                    if not formats.may_be_stray(source):
                        raise
                    self._fail(source, error)
                else:
                    if done <= _DIAGNOSED_FILES and format != "conllu":
                        self._diagnose(source, head, format in formats.PAGES)
                    self.opened.append(source.name)
                    yield source, chain(head, parts)
                if len(self.sources) > 1:
                    self._progress.show_step(done, len(self.sources))
        if self.sources and not self.opened:
            first = self._unread[0] if self._unread else "Name the text's field with --text-field."
            raise InputError(f"No file could be read. {first}")
        self.check_share()
        if replaced:
            names = {display(source.location): source.name for source in self.sources}
            by_name = Counter({names[file]: count for file, count in replaced.items()})
            self._progress.warn(describe_replaced(by_name))

    def check_share(self) -> None:
        unread = len(self._unread)
        if unread > max(1, _LARGE_SHARE * self._total) and not self._allow_unread:
            raise InputError(
                f"{unread:,} of {self._total:,} files could not be read. "
                f"The first: {self._unread[0]} {_UNLESS_TOLD}"
            )

    def check_loss(self, tokens: int, tokens_before: int) -> None:
        """One unread table or folder may have held most of the text, which only a rebuild shows."""
        if self._unread and tokens < (1 - _LARGE_SHARE) * tokens_before and not self._allow_unread:
            raise InputError(
                f"Only {tokens:,} tokens were read, where the current version has "
                f"{tokens_before:,}, and {self._unread[0]} {_UNLESS_TOLD}"
            )

    def _fail(self, source: Source, error: InputError) -> None:
        reason = str(error).replace(display(source.location), source.name)  # no absolute path
        if source.suffix == ".json" and not self._recipe.reading.names_fields:
            self._total -= 1  # most JSON in a folder is some program's settings
            self._progress.show_note(f"Passed over: {reason}")
        else:
            self._pass_over(reason)

    def _pass_over(self, reason: str) -> None:
        self._unread.append(reason)
        self._progress.warn_of_file(f"Passed over: {reason}")

    def _diagnose(self, source: Source, head: list[Part], is_page: bool) -> None:
        units = list(islice(chain.from_iterable(part.units for part in head), _DIAGNOSED_UNITS))
        sample = [" ".join(units)] if is_page else units  # a page's layout is known
        for warning in diagnose([unit[:2000] for unit in sample], self._recipe.reading):
            if warning not in self._diagnosed:
                self._diagnosed.add(warning)
                self._progress.warn_of_file(f"{source.name} {warning}")


def _head(parts: Iterator[Part]) -> list[Part]:
    head, units = [], 0
    for part in parts:
        head.append(part)
        if (units := units + len(part.units)) >= _DIAGNOSED_UNITS:
            break
    return head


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
