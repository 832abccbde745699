"""OpenAI's list of models, which its clients ask for before they embed."""

from typing import Annotated, Literal

from fastapi import APIRouter, Path, Request
from pydantic import BaseModel, Field

from wordkin.api.handling import begin, service_of
from wordkin.space import Space

router = APIRouter(tags=["models"])


class OpenAIModel(BaseModel):
    id: str = Field(description="What to send as `model`.")
    object: Literal["model"] = "model"
    created: int = Field(description="When the version was made, in seconds since 1970.")
    owned_by: Literal["wordkin"] = "wordkin"


class OpenAIModels(BaseModel):
    object: Literal["list"] = "list"
    data: list[OpenAIModel]


@router.get("/v1/models", summary="The models, for OpenAI's clients")
async def list_openai_models(request: Request) -> OpenAIModels:
    current = service_of(request).registry.current
    return OpenAIModels(data=[_described(name, space) for name, space in current.items()])


@router.get("/v1/models/{name}", summary="One model, for OpenAI's clients")
async def retrieve_openai_model(
    request: Request,
    name: Annotated[str, Path(description="NAME or NAME@VERSION.", examples=["demo"])],
) -> OpenAIModel:
    return _described(name, (await begin(request, name)).space)


def _described(name: str, space: Space) -> OpenAIModel:
    return OpenAIModel(id=name, created=int(space.manifest.created.timestamp()))
