"""What `wordkin start` is doing for a model, in a file that servers read."""

import time
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, Field

_FILE = ".activity"
_STALE_SECONDS = 10  # its writer renews it more often, unless it was killed


class Activity(BaseModel):
    task: str = Field(description='For people to read, such as "Encoding passages".')
    done: int = 0
    total: int | None = Field(default=None, description="Null if it cannot be counted.")


def write_activity(model: Path, activity: Activity | None) -> None:
    with suppress(OSError):  # a full disk is reported by the work itself
        if activity is None:
            (model / _FILE).unlink(missing_ok=True)
        else:
            (draft := model / f"{_FILE}.new").write_text(activity.model_dump_json(), "utf-8")
            draft.replace(model / _FILE)


def read_activity(model: Path) -> Activity | None:
    with suppress(OSError, ValueError):
        if time.time() - (model / _FILE).stat().st_mtime < _STALE_SECONDS:
            return Activity.model_validate_json((model / _FILE).read_bytes())
    return None
