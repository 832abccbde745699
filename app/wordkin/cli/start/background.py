"""The processes behind the server, and how their progress reaches the terminal and the explorer."""

import multiprocessing
import os
import pkgutil
import signal
import sys
import threading
import time
from contextlib import suppress
from ctypes import c_bool
from multiprocessing.connection import Connection, wait
from typing import Literal, Self, cast

from wordkin.cli.display import Display
from wordkin.cli.start.project import Project
from wordkin.collection.activity import Activity, write_activity
from wordkin.errors import InputError, WordkinError
from wordkin.pipeline.runtime.progress import Progress

# By name, so that the server imports neither. The first that is at work is the one shown.
_JOBS = ("wordkin.cli.start.following:follow", "wordkin.cli.start.learning:learn")
_SECONDS_BETWEEN_STEPS = 0.2
_SECONDS_TO_END = 3
_SECONDS_FOR_FILES = 15  # a larger folder is served while the rest of it is read


class Reporter(Progress):
    """A job's end of the pipe to the server's process."""

    def __init__(self, pipe: Connection, is_reading: c_bool) -> None:
        super().__init__()
        self.is_reading = is_reading  # shared: whether the collection lags behind the folder
        self._pipe, self._task, self._sent = pipe, "", 0.0

    def begin(self, task: str, done: int = 0, total: int | None = None) -> None:
        self._task = task
        self._pipe.send(Activity(task=task, done=done, total=total))

    def rest(self) -> None:
        if self._task:
            self._task = ""
            self._pipe.send(None)

    def show_step(self, done: int, total: int | None) -> None:
        if time.monotonic() - self._sent > _SECONDS_BETWEEN_STEPS:
            self._sent = time.monotonic()
            self._pipe.send(Activity(task=self._task, done=done, total=total))

    def show_note(self, message: str) -> None:
        self.tell("note", message)

    def show_warning(self, message: str) -> None:
        self.tell("warning", message)

    def tell(self, kind: Literal["note", "warning", "failure"], message: str) -> None:
        self._pipe.send((kind, message))


def yield_to_requests(pid: int | None = None) -> None:
    os.setpriority(os.PRIO_PROCESS, pid or 0, min(os.getpriority(os.PRIO_PROCESS, 0) + 10, 19))


class Background:
    """Runs the jobs, and shows their messages from a thread."""

    def __init__(self, project: Project, display: Display) -> None:
        context = multiprocessing.get_context("spawn")
        self._project, self._display = project, display
        self._is_reading = context.RawValue(c_bool, True)
        self._pipes = [context.Pipe(duplex=False) for _ in _JOBS]
        self._processes = [
            context.Process(target=_run, args=(job, project, sending, self._is_reading))
            for job, (_, sending) in zip(_JOBS, self._pipes, strict=True)
        ]
        self._thread = threading.Thread(target=self._listen, daemon=True)
        self._failure, self._is_serving, self._is_ending = "", False, False

    def __enter__(self) -> Self:
        # Ctrl-C reaches every process of the terminal, and these inherit that it is ignored.
        before = signal.signal(signal.SIGINT, signal.SIG_IGN)
        for process, (_, sending) in zip(self._processes, self._pipes, strict=True):
            process.start()
            sending.close()
        signal.signal(signal.SIGINT, before)
        if self._project.has_version:  # nobody waits for the learner, even for its imports
            yield_to_requests(self._processes[-1].pid)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_ending = True
        for process in self._processes:
            process.terminate()
        for process in self._processes:
            process.join(_SECONDS_TO_END)
            process.kill()  # nothing that it writes is ever half done
        self._thread.join(_SECONDS_TO_END)

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + (0 if self._project.has_version else _SECONDS_FOR_FILES)
        while not self._project.has_version or (
            self._is_reading.value and time.monotonic() < deadline
        ):
            if self._failure:
                raise InputError(self._failure)
            time.sleep(0.05)
        self._is_serving = True

    def _listen(self) -> None:
        doing: dict[Connection, Activity | None] = {pipe: None for pipe, _ in self._pipes}
        shown = None
        while doing:
            for pipe in cast(list[Connection], wait(list(doing), 1)):
                try:
                    message = pipe.recv()
                except (EOFError, OSError):
                    del doing[pipe]
                    self._fail("A process behind the server has died, perhaps for want of memory.")
                    continue
                if not isinstance(message, tuple):
                    doing[pipe] = message
                elif message[0] == "failure":
                    self._fail(message[1])
                else:
                    display = self._display
                    (display.show_note if message[0] == "note" else display.show_warning)(
                        message[1]
                    )
            activity = next(filter(None, doing.values()), None)
            if activity or shown:
                self._show(activity, shown)
            shown = activity

    def _show(self, activity: Activity | None, before: Activity | None) -> None:
        write_activity(self._project.model, activity)
        if activity is None:
            return self._display.hide_bar()
        if before is None or activity.task != before.task:
            self._display.show_start(activity.task)
        self._display.show_step(activity.done, activity.total)

    def _fail(self, message: str) -> None:
        if not (self._failure or self._is_ending):
            self._failure = message
            if self._is_serving:
                self._display.show_warning(f"{message} Start again to go on following the folder.")


def _run(job: str, project: Project, pipe: Connection, is_reading: c_bool) -> None:
    def end_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that a build clears its scratch
    threading.Thread(target=end_with_parent, daemon=True).start()
    reporter = Reporter(pipe, is_reading)
    try:
        pkgutil.resolve_name(job)(project, reporter)
    except (WordkinError, OSError) as error:
        with suppress(BrokenPipeError):
            reporter.tell("failure", str(error))
