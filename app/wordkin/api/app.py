"""The ASGI application."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from functools import cache
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi.routing import APIRoute
from fastapi_offline import FastAPIOffline
from joblib import cpu_count
from threadpoolctl import threadpool_limits

from wordkin.api import explorer, logs, openapi, problems
from wordkin.api.fast_get import FastGet
from wordkin.api.metrics import Metrics
from wordkin.api.middleware import Admit, Observe
from wordkin.api.pool import Pool
from wordkin.api.registry import Registry
from wordkin.api.routes import (
    associations,
    documents,
    embeddings,
    models,
    reuse,
    senses,
    status,
    texts,
    words,
)
from wordkin.api.serving import Service
from wordkin.api.settings import Settings, read_settings

_GUARDED = (words, associations, documents, texts, embeddings, reuse, senses, models)
_PUBLIC = (status, explorer)


def create_app(settings: Settings | None = None) -> FastAPI:
    """The application. It opens the models when it starts, and not before."""
    settings = settings or read_settings()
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
    app.state.service = service = _make_service(settings)
    for module in (*_GUARDED, *_PUBLIC):
        app.include_router(module.router)
    guarded = [route for module in _GUARDED for route in module.router.routes]
    api = [route for route in (*guarded, *status.router.routes) if isinstance(route, APIRoute)]
    problems.install(app, api)

    # The last to be added is the first to see a request.
    app.add_middleware(FastGet, api)
    app.add_middleware(Admit, settings.api_keys, guarded, settings.max_body)
    if settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.cors_origins,
            allow_methods=["GET", "POST"],
            allow_headers=["*"],
            expose_headers=["Retry-After", "X-Request-ID"],
        )
    app.add_middleware(Observe, service.metrics, settings.access_log)

    plain, guarded_paths = app.openapi, {route.path for route in api if route in guarded}
    app.openapi = cache(lambda: openapi.complete(plain(), guarded_paths))  # type: ignore[method-assign]
    return app


def _make_service(settings: Settings) -> Service:
    metrics = Metrics()
    registry = Registry(settings, metrics)
    size = settings.pool_size or max(1, cpu_count() // settings.workers)
    pool = Pool(size, settings.pool_queue, settings.max_seconds, registry.folders)
    return Service(settings, registry, pool, metrics)


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    service: Service = app.state.service
    logs.configure(service.settings.log_level)
    service.registry.open()
    watching = asyncio.create_task(service.registry.watch())
    # Workers and the pool are the parallelism. Threads inside BLAS would only contend with them.
    with closing(service.pool), threadpool_limits(1):
        try:
            yield
        finally:
            watching.cancel()
