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

The pool is made of other processes that map the same version, so a heavy function must be
defined at the top of a module, and its arguments and result must be picklable.
Failures need no handling or declaring: raise `wordkin.errors` classes. Unknown words are counted
for the metrics when they are raised, and in batches.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass
from typing import Annotated, Any, Concatenate, Generic, ParamSpec, TypeVar

from fastapi import Query, Request
from pydantic import BaseModel, ConfigDict, Field

from wordkin.api.metrics import WORDS, Metrics
from wordkin.api.pool import Pool
from wordkin.api.problems import Problem, problem_for
from wordkin.api.registry import Registry
from wordkin.api.settings import Settings
from wordkin.errors import InputError, LimitExceeded, UnknownWord, WordkinError
from wordkin.query.core.lexicon import Answer
from wordkin.query.space import Space

Arguments = ParamSpec("Arguments")
Item = TypeVar("Item")
Result = TypeVar("Result")

_WHICH_MODEL = "NAME or NAME@VERSION. Optional where there is one model, or a default."
ModelName = Annotated[str | None, Query(description=_WHICH_MODEL)]


class Strict(BaseModel):
    """The base of whatever a caller sends. A misspelt field is refused rather than ignored."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


def example(fields: dict[str, Any]) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [fields]})


class Body(Strict):
    model: str | None = Field(default=None, description=_WHICH_MODEL)


class Batch(Body, Generic[Item]):
    items: list[Item]


class Results(Answer, Generic[Result]):
    results: list[Result | Problem] = Field(description="An answer or a problem for each item.")


@dataclass(frozen=True)
class Service:
    settings: Settings
    registry: Registry
    pool: Pool
    metrics: Metrics


@dataclass(slots=True)
class Call:
    """One request's hold on one version, which a swap cannot change."""

    space: Space
    request: Request
    service: Service

    def check(
        self,
        *,
        k: int | None = None,
        items: Sized | None = None,
        words: Iterable[str] = (),
        texts: Iterable[Any] = (),
    ) -> None:
        """Refuse what is past a limit. A text is a string, or has one as its `text`."""
        limits = self.service.settings
        if k is not None:
            _within(k, limits.max_k, "k is", "max_k")
        if items is not None:
            _within(len(items), limits.max_batch, "The number of items is", "max_batch")
            _within(len(items) * (k or 1), limits.max_results, "Items times k is", "max_results")
        for word in words:
            _within(len(word), limits.max_word, "A word's length in characters is", "max_word")
            self.request.scope.setdefault(WORDS, (1, 0))
        for text in texts:
            length = len(text if isinstance(text, str) else text.text)
            _within(length, limits.max_text, "A text's length in characters is", "max_text")

    async def heavy(
        self,
        function: Callable[Concatenate[Space, Arguments], Result],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """`function(space, *args, **kwargs)` in the pool, or a 503 if that is full."""
        return await self.service.pool.run(self.space, function, args, kwargs)

    async def batch(
        self,
        function: Callable[..., Result],
        items: Sequence[Mapping[str, Any]],
        *,
        light: bool = False,
    ) -> list[Result | Problem]:
        """`function(space, **item)` or its problem, for each item; in the pool unless `light`."""
        self.check(items=items)
        if light:
            results = _each(self.space, function, items)
        else:
            results = await self.heavy(_each, function, items)
        unknown = sum(isinstance(one, Problem) and one.code == UnknownWord.code for one in results)
        self.count_words(len(results), unknown)
        return results

    def count_words(self, asked: int, unknown: int) -> None:
        """For the metrics, where a route reports unknown words in its answer and raises nothing."""
        self.request.scope[WORDS] = (asked, unknown)


async def begin(request: Request, model: str | None, model_in_body: str | None = None) -> Call:
    if model and model_in_body and model != model_in_body:
        raise InputError("The query and the body name different models. Name only one.")
    service = service_of(request)
    return Call(await service.registry.space(model or model_in_body), request, service)


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


def _within(amount: int, limit: int, what: str, setting: str) -> None:
    if amount > limit:
        raise LimitExceeded(
            f"{what} {amount:,}, and this server's limit is {limit:,}. "
            f"Ask for less, or raise WORDKIN_{setting.upper()}."
        )


def _each(
    space: Space, function: Callable[..., Result], items: Sequence[Mapping[str, Any]]
) -> list[Result | Problem]:
    results: list[Result | Problem] = []
    for item in items:
        try:
            results.append(function(space, **item))
        except WordkinError as error:
            results.append(problem_for(error))
    return results
