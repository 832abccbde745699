"""The ASGI application."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from functools import cache
from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi.routing import APIRoute
from fastapi_offline import FastAPIOffline
from threadpoolctl import threadpool_limits

from wordkin.api import explorer, logs, openapi, problems
from wordkin.api.access import AllowedHosts
from wordkin.api.handling import Host, Service
from wordkin.api.http.dispatch import Dispatch
from wordkin.api.http.fast_get import FastGet
from wordkin.api.http.middleware import Admit, Observe, RootPath
from wordkin.api.http.parameters import check_parameters
from wordkin.api.http.protocol import STALL_SECONDS
from wordkin.api.routes import (
    associations,
    collection,
    documents,
    embeddings,
    files,
    models,
    openai_models,
    rerank,
    reuse,
    senses,
    status,
    texts,
    words,
)
from wordkin.api.settings import Settings, read_settings

_GUARDED = (
    words,
    associations,
    collection,
    documents,
    texts,
    embeddings,
    files,
    rerank,
    reuse,
    senses,
    models,
    openai_models,
)
_PUBLIC = (status, explorer)
_GUARDED_ROUTES = [route for module in _GUARDED for route in module.router.routes]
_API = [route for route in (*_GUARDED_ROUTES, *status.router.routes) if isinstance(route, APIRoute)]


def create_app(
    settings: Settings | None = None, url: str | None = None, shared: Path | None = None
) -> FastAPI:
    """The application. It opens the models when it starts, and not before.

    `wordkin serve` gives its `url` for the log, and a scratch folder `shared` by its workers.
    """
    settings = settings or read_settings()
    service = Service(settings, shared)
    app = create_handlers(service)
    app.state.url = url

    # The last to be added is the first to see a request.
    app.add_middleware(Dispatch, service, _GUARDED_ROUTES)
    if settings.allowed_hosts:
        app.add_middleware(AllowedHosts, settings.allowed_hosts)
    reading_keys = settings.api_keys and [*settings.api_keys, *settings.write_keys]
    app.add_middleware(Admit, reading_keys, _GUARDED_ROUTES)
    if settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.cors_origins,
            allow_methods=["GET", "POST", "PUT", "DELETE"],
            allow_headers=["*"],
            expose_headers=["Retry-After", "X-Request-ID"],
        )
    if settings.root_path:
        app.add_middleware(RootPath, settings.root_path, [route.path for route in _API])
    app.add_middleware(Observe, service.metrics, settings.access_log)

    plain, guarded_paths = app.openapi, {route.path for route in _API if route in _GUARDED_ROUTES}
    app.openapi = cache(lambda: openapi.complete(plain(), guarded_paths))  # type: ignore[method-assign]
    return app


def create_handlers(host: Host) -> FastAPI:
    """The routes alone, as a pool process has them too."""
    app = FastAPIOffline(
        title="wordkin",
        version=version("wordkin"),
        description=openapi.DESCRIPTION,
        redoc_url=None,
        redirect_slashes=False,
        lifespan=_lifespan,
        # FastAPI's OpenTelemetry records hold query strings and errors' messages.
        telemetry={"tracing": False, "logs": False, "metrics": False},
    )
    app.state.service = host
    for module in _GUARDED:
        app.include_router(module.router, dependencies=[Depends(check_parameters)])
    for module in _PUBLIC:
        app.include_router(module.router)
    problems.install(app, _API)
    app.add_middleware(FastGet, _API)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[dict[str, float]]:
    service: Service = app.state.service
    logs.configure(service.settings.log_level)
    service.open()
    # Workers and the pool are the parallelism. Threads inside BLAS would only contend with them.
    with closing(service), threadpool_limits(1):
        if app.state.url:  # under `wordkin serve`, which has launched a pool process
            await service.pool.warm_up()
        logs.log("serving", url=app.state.url, keys="on" if service.settings.api_keys else "off")
        watching = asyncio.create_task(service.registry.watch())
        try:
            yield {STALL_SECONDS: service.settings.stall_seconds}
        finally:
            watching.cancel()
