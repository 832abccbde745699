"""What is being served."""

import asyncio
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Path, Request
from pydantic import BaseModel, Field

from wordkin.api.handling import begin, service_of
from wordkin.collection.activity import Activity, read_activity
from wordkin.collection.collection import has_collection
from wordkin.collection.drift import CollectionFigures, figures_of
from wordkin.query.core.loaded_model import Answer
from wordkin.space import Space
from wordkin.store import catalog
from wordkin.store.manifest import PartName, Summary

router = APIRouter(tags=["models"])


class ModelIdentity(Answer):
    name: str
    version: str
    created: datetime
    space_id: str = Field(description="Versions share it only if their vectors are comparable.")
    parts: list[PartName] = Field(description="What it holds, and so what it can be asked.")
    size: int = Field(description="Bytes on disk.")


class ModelOutline(ModelIdentity):
    words: int
    dim: int | None = Field(description="Null if it has only sparse rows.")
    recipe_name: str | None = Field(description="Null for imported vectors.")


class Models(BaseModel):
    models: list[ModelOutline] = Field(description="Each model's current version, by name.")
    default: str | None = Field(description="The model that answers when a request names none.")


class ModelDetail(Summary, ModelIdentity):
    """A version's recipe, corpus figures and spectrum."""

    current: str | None = Field(description="The version that answers for the bare name.")
    versions: list[str] = Field(description="Every version of this model, oldest first.")
    collection: CollectionFigures | None = Field(description="Null if it has no documents.")
    activity: Activity | None = Field(description="What `wordkin start` is busy with, if anything.")


@router.get("/models")
async def list_models(request: Request) -> Models:
    """The models that this server answers from."""
    registry = service_of(request).registry
    outlines = [_outline(space) for space in registry.current.values()]
    return Models(models=outlines, default=registry.default)


@router.get("/models/{name}")
async def describe_model(
    request: Request,
    name: Annotated[str, Path(description="NAME or NAME@VERSION.", examples=["demo"])],
) -> ModelDetail:
    """How a model was made, and its versions."""
    call = await begin(request, name)
    model, service = call.space.stored, call.service
    current = service.registry.current.get(model.name)
    return ModelDetail(
        **dict(_identity(call.space)),
        **{field: getattr(model.manifest, field) for field in Summary.model_fields},
        current=current.stored.version if current else None,
        versions=catalog.versions(service.settings.models, model.name),
        collection=await asyncio.to_thread(figures_of, call.space),
        activity=read_activity(model.folder.parent),
    )


def _identity(space: Space) -> ModelIdentity:
    model, parts = space.stored, list(space.manifest.parts)
    if "kept_documents" not in parts and has_collection(space):
        parts.append("kept_documents")
    return ModelIdentity(
        model=model.label,
        name=model.name,
        version=model.version,
        created=model.manifest.created,
        space_id=model.manifest.space_id,
        parts=parts,
        size=model.manifest.size,
    )


def _outline(space: Space) -> ModelOutline:
    manifest = space.manifest
    return ModelOutline(
        **dict(_identity(space)),
        words=manifest.words,
        dim=manifest.dim,
        recipe_name=manifest.recipe.name if manifest.recipe else None,
    )
