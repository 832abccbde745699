"""Probes and metrics. They show nothing of a model's content, so they need no key."""

from typing import Literal

from fastapi import APIRouter, Request
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic import BaseModel

from wordkin.api.handling import service_of

router = APIRouter(tags=["status"])


class Status(BaseModel):
    status: Literal["ok"]


@router.head("/health", include_in_schema=False)
@router.get("/health")
async def health(request: Request) -> Status:
    """Whether the server answers at all."""
    return Status(status="ok")


@router.head("/ready", include_in_schema=False)
@router.get("/ready")
async def ready(request: Request) -> Status:
    """Whether it has a model to answer from, and the default model if one is set."""
    service_of(request).registry.check_ready()
    return Status(status="ok")


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(request: Request) -> PlainTextResponse:
    """Requests, latency, unknown words and reloads, for Prometheus."""
    return PlainTextResponse(service_of(request).metrics.text(), media_type=CONTENT_TYPE_LATEST)
