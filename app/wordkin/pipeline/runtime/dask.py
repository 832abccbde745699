"""A build's `map` on Dask distributed."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from wordkin.errors import InputError, import_extra
from wordkin.pipeline.runtime.runner import Map, fresh_path, in_order

_CONNECT_SECONDS = 4
_WORKER_SECONDS = 30


@contextmanager
def dask_map(address: str, folder: Path) -> Iterator[Map]:
    distributed = import_extra("distributed", "dask")
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}. Check --scheduler, as in tcp://HOST:8786."
        ) from error

    def run(task: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        # A task and its result may carry large arrays. In the shared folder they bypass the
        # scheduler, and outlive any worker.
        stored = _store(folder, task)
        futures = (client.submit(_run_stored, stored, item, pure=False) for item in items)
        try:
            for result in in_order(futures, 2 * max(sum(client.nthreads().values()), 1)):
                yield pickle.loads(result.read_bytes())
                result.unlink()
        except (distributed.KilledWorker, distributed.client.FutureCancelledError) as error:
            raise InputError(
                f"The cluster at {address} lost its scheduler, or one task killed several "
                "workers. See its logs, and give each worker thread at least 1 GB."
            ) from error
        stored.unlink()

    with client:
        _check_workers(client, address, folder)
        yield run


def _store(folder: Path, value: object) -> Path:
    path = fresh_path(folder)
    path.write_bytes(pickle.dumps(value, pickle.HIGHEST_PROTOCOL))
    return path


def _run_stored(stored: Path, item: Any) -> Path:
    return _store(stored.parent, pickle.loads(stored.read_bytes())(item))


def _check_workers(client: Any, address: str, folder: Path) -> None:
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except TimeoutError as error:
        raise InputError(f"{address} has no workers. Start one: dask worker {address}") from error
    if not all(client.run(Path.is_dir, folder).values()):
        raise InputError(
            f"Not every worker of {address} can see {folder.parent}. Mount it at the same path "
            "on each, or name a shared folder with --work-dir."
        )
