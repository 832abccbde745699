"""Logs, as one JSON object a line. Callers' words, texts and keys must never reach them."""

import json
import logging
import traceback
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

_logger = logging.getLogger("wordkin")


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "pid": record.process,
            "event": record.getMessage().strip(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[1]:
            line["trace"] = trace(record.exc_info[1])
        return json.dumps(line)


def configure(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines())
    for logger in (_logger, logging.getLogger("uvicorn")):
        logger.handlers, logger.propagate = [handler], False
        logger.setLevel(level.upper())
    # uvicorn's lines about a request, or a refused WebSocket, hold the query string.
    logging.getLogger("uvicorn.access").disabled = True
    logging.getLogger("uvicorn.error").addFilter(_is_not_about_a_websocket)


def log(event: str, level: int = logging.INFO, /, **fields: Any) -> None:
    _logger.log(level, event, extra={"fields": fields})


def trace(error: BaseException) -> list[str]:
    """Where an error arose, and its class. Its message may quote a caller, so that is left out."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [f"{Path(frame.filename).name}:{frame.lineno} {frame.name}" for frame in frames]
    return [*places, type(error).__name__]


def _is_not_about_a_websocket(record: logging.LogRecord) -> bool:
    return '"WebSocket' not in str(record.msg)
