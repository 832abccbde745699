"""What a handler needs: its Space, the limits, and the pool for heavy work.

Handlers are `async def`, take the `Request` and use no `Depends`, which costs time:

    @router.get("/similar")
    async def get_similar(request: Request, word: str, k: int = 10, model: ModelName = None) -> A:
        call = await begin(request, model)
        call.check(words=[word], k=k)
        return similar(call.space, word, k=k)  # on the event loop: a few milliseconds at most

    @router.post("/similar")
    async def post_similar(request: Request, body: Batch[Asked], model: ModelName = None) -> R:
        call = await begin(request, model, body.model)
        call.check(items=body.items, words=[i.word for i in body.items], k=max_k_of_the_items)
        results = await call.batch(similar, [dict(item) for item in body.items])
        return Results[A](model=call.space.label, results=results)

    @router.post("/reuse")
    async def post_reuse(request: Request, body: ReuseBody, model: ModelName = None) -> Reuse:
        call = await begin(request, model, body.model)  # ReuseBody extends Body
        call.check(items=body.sources, texts=[body.text, *body.sources])
        return await call.heavy(reuse, body.text, body.sources)  # reuse(space, text, sources)

At `call.heavy`, the request moves to a pool process, where its handler runs again from the top.
So a handler changes nothing, and does no costly work before that call. See `http.dispatch`.
Failures need no handling or declaring: raise `wordkin.errors` classes. Unknown words are counted
for the metrics when they are raised, and in batches.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Concatenate, Generic, ParamSpec, Protocol, TypeVar

from fastapi import Query, Request
from pydantic import BaseModel, ConfigDict, Field, GetCoreSchemaHandler
from pydantic_core import CoreSchema

from wordkin.api import access
from wordkin.api.answer_size import AnswerSize, check_asked
from wordkin.api.http.bodies import stop_at_first_fault
from wordkin.api.metrics import WORDS, Metrics
from wordkin.api.pool.pool import Pool
from wordkin.api.problems import Problem, problem_for
from wordkin.api.registry import Registry
from wordkin.api.settings import Settings, check_limit
from wordkin.api.side_thread import SideThread
from wordkin.errors import InputError, UnknownWord, WordkinError
from wordkin.query.core.loaded_model import Answer
from wordkin.space import Space

Arguments = ParamSpec("Arguments")
Item = TypeVar("Item")
Result = TypeVar("Result")

_WHICH_MODEL = "NAME or NAME@VERSION. Optional where there is one model, or a default."
ModelName = Annotated[str | None, Query(description=_WHICH_MODEL)]


class Strict(BaseModel):
    """The base of whatever a caller sends. A misspelt field is refused rather than ignored."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        schema = handler(source)
        stop_at_first_fault(schema)
        return schema


def example(fields: dict[str, Any]) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [fields]})


class Body(Strict):
    model: str | None = Field(default=None, description=_WHICH_MODEL)


class Batch(Body, Generic[Item]):
    items: list[Item]


class Results(Answer, Generic[Result]):
    results: list[Result | Problem] = Field(description="An answer or a problem for each item.")


class NeedsPool(Exception):
    """A handler has come to heavy work outside the pool."""


class Host(Protocol):
    """The process that a handler runs in: the server, or one of its pool's."""

    settings: Settings
    takes_heavy_work: bool

    async def space(self, reference: str | None) -> Space: ...


class Service:
    """The server's side: everything that one worker shares between its requests."""

    takes_heavy_work = False

    def __init__(self, settings: Settings, shared: Path | None = None) -> None:
        self.settings, self.metrics = settings, Metrics()
        self.registry = Registry(settings, self.metrics, shared)
        self.space = self.registry.space
        self.pool, self.side_thread = Pool(settings, self.registry), SideThread()

    def open(self) -> None:
        self.registry.open()
        access.check_start(self.settings, self.registry.spaces())

    def close(self) -> None:
        self.pool.close()
        self.side_thread.close()


@dataclass(slots=True)
class Call:
    """One request's hold on one version, which a swap cannot change."""

    space: Space
    request: Request
    host: Host

    @property
    def service(self) -> Service:
        return service_of(self.request)

    def check(
        self,
        *,
        k: int | None = None,
        items: Sized | None = None,
        words: Iterable[str] = (),
        texts: Iterable[Any] = (),
    ) -> None:
        """Refuse what is past a limit. A text is a string, or has one as its `text`."""
        limits = self.host.settings
        if k is not None:
            check_limit(k, limits.max_k, "k is", "max_k")
        if items is not None:
            check_limit(len(items), limits.max_batch, "The number of items is", "max_batch")
            check_asked(len(items) * (k or 1), limits)
        for word in words:
            check_limit(len(word), limits.max_word, "A word's length in characters is", "max_word")
            self.request.scope.setdefault(WORDS, (1, 0))
        for text in texts:
            length = len(text if isinstance(text, str) else text.text)
            check_limit(length, limits.max_text, "A text's length in characters is", "max_text")

    async def heavy(
        self,
        function: Callable[Concatenate[Space, Arguments], Result],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """`function(space, *args, **kwargs)` in the pool, or a 503 if that is full."""
        self._require_pool()
        return AnswerSize(self.host.settings).counted(function(self.space, *args, **kwargs))

    async def batch(
        self,
        function: Callable[..., Result],
        items: Sequence[Mapping[str, Any]],
        *,
        light: bool = False,
    ) -> list[Result | Problem]:
        """`function(space, **item)` or its problem, for each item; in the pool unless `light`."""
        self.check(items=items)
        if not light:
            self._require_pool()
        size = AnswerSize(self.host.settings)
        results = [size.weighed(self._outcome(function, item)) for item in items]
        unknown = sum(isinstance(one, Problem) and one.code == UnknownWord.code for one in results)
        self.count_words(len(results), unknown)
        return results

    def count_words(self, asked: int, unknown: int) -> None:
        """For the metrics, where a route reports unknown words in its answer and raises nothing."""
        self.request.scope[WORDS] = (asked, unknown)

    def _require_pool(self) -> None:
        if not self.host.takes_heavy_work:
            raise NeedsPool

    def _outcome(
        self, function: Callable[..., Result], item: Mapping[str, Any]
    ) -> Result | Problem:
        try:
            return function(self.space, **item)
        except WordkinError as error:
            return problem_for(error)


async def begin(request: Request, model: str | None, model_in_body: str | None = None) -> Call:
    if model and model_in_body and model != model_in_body:
        raise InputError("The query and the body name different models. Name only one.")
    host: Host = request.app.state.service
    space = await host.space(model or model_in_body)
    access.check_request(host.settings, space, request.scope)
    return Call(space, request, host)


def service_of(request: Request) -> Service:
    """For handlers that never go to the pool."""
    service: Service = request.app.state.service
    return service
