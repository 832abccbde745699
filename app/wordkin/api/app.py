"""The ASGI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI

from wordkin.api import explorer, problems
from wordkin.api.pool import Pool
from wordkin.api.registry import Registry
from wordkin.api.routes import associations, documents, embeddings, groups, reuse, texts, words
from wordkin.api.serving import Service
from wordkin.api.settings import Settings, read_settings


def create_app(settings: Settings | None = None) -> FastAPI:
    settings = settings or read_settings()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        pool = Pool(settings.pool_size or 1, settings.pool_queue)
        app.state.service = Service(settings, Registry(settings), pool)
        yield
        pool.close()

    app = FastAPI(title="wordkin", lifespan=lifespan)
    problems.install(app)
    for module in (words, associations, documents, texts, embeddings, reuse, groups, explorer):
        app.include_router(module.router)

    @app.get("/ready")
    async def ready() -> dict[str, str]:
        return {"status": "ready"}

    return app
