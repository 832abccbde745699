"""Setting up, and always clearing away, what a build needs around it."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from wordkin.errors import InputError
from wordkin.pipeline.runtime import budget
from wordkin.pipeline.runtime.dask import dask_map
from wordkin.pipeline.runtime.progress import Progress
from wordkin.pipeline.runtime.runner import Runner, thread_map
from wordkin.store import publishing
from wordkin.store.writer import ModelWriter


@dataclass(frozen=True)
class Resources:
    """Where and with what a build runs. None of it changes the result."""

    models: Path = Path("models")
    workers: int | None = None
    memory: int | None = None
    scheduler: str | None = None
    work_dir: Path | None = None
    shards: Path | None = None
    allow_unread: bool = False
    encodes: bool = True  # the collection's passages, after publishing
    progress: Progress = field(default_factory=Progress)


def split_resources(
    models: str | Path, options: Mapping[str, Any]
) -> tuple[Resources, dict[str, Any]]:
    """The resources among a caller's options, and the other options."""
    rest = {name: value for name, value in options.items() if value is not None}
    resources = Resources(
        models=Path(models),
        workers=rest.pop("workers", None),
        memory=budget.parse_size(rest.pop("memory", None)),
        scheduler=rest.pop("scheduler", None),
        allow_unread=rest.pop("allow_unread", False),
        progress=rest.pop("progress", Progress()),
        work_dir=Path(rest.pop("work_dir")) if "work_dir" in rest else None,
        shards=Path(rest.pop("shards")) if "shards" in rest else None,
    )
    return resources, rest


@contextmanager
def prepared_build(name: str, resources: Resources) -> Iterator[tuple[Runner, ModelWriter]]:
    workers = budget.affordable_workers(resources.memory, resources.workers)
    try:
        with ExitStack() as stack:
            draft = stack.enter_context(publishing.draft(resources.models, name))
            # The system's temporary folder is often small, or held in memory.
            folder = stack.enter_context(publishing.scratch(resources.work_dir or draft.parent))
            if not resources.scheduler:
                folder.chmod(0o700)  # it holds the corpus
            # BLAS's own threads spin against the pool's, and would make rounding depend on them.
            stack.enter_context(threadpool_limits(1))
            shared = local = stack.enter_context(thread_map(workers))
            if resources.scheduler:
                shared = stack.enter_context(dask_map(resources.scheduler, folder))
            frugal = resources.memory is not None
            runner = Runner(folder, shared, local, resources.progress, workers, frugal)
            yield runner, ModelWriter(draft)
    except OSError as error:
        raise InputError(
            f"Cannot write the model under {resources.models}: {error.strerror or error}. Nothing "
            "was published. Check free space and permissions, or use --models or --work-dir."
        ) from error
