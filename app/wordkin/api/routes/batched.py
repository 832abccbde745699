"""A question's two routes from one description: GET for one item, and POST for a batch."""

from collections.abc import Callable, Mapping
from inspect import Parameter, Signature
from typing import Annotated, Any, get_type_hints

from fastapi import APIRouter, Body, Query, Request
from pydantic import Field

from wordkin.api.handling import Batch, Call, ModelName, Results, Strict, begin
from wordkin.query.core.loaded_model import Answer
from wordkin.space import Space

Asked = Mapping[str, Any]
Word = Annotated[str, Field(min_length=1, description="A word or phrase, as anyone would type it.")]
K = Annotated[int, Field(ge=1, description="The most results to give.")]

_WORD_FIELDS = ("word", "context", "a", "b", "c", "positive", "negative", "words")
_LIGHT_BATCH = 16


class Question(Strict):
    """The fields are a GET's parameters, a batch item's fields, and the function's keywords."""

    @staticmethod
    def is_light(space: Space, asked: Asked) -> bool:
        """Whether the answer is a look-up, which the event loop can do without the pool."""
        return False


def add_get_and_batch(
    router: APIRouter,
    path: str,
    question: type[Question],
    function: Callable[..., Answer],
    summary: str,
) -> None:
    answer = get_type_hints(function)["return"]
    sample = question.model_json_schema()["examples"][0]
    word_fields = [name for name in _WORD_FIELDS if name in question.model_fields]

    def words_in(asked: Asked) -> list[str]:
        words = []
        for given in filter(None, map(asked.get, word_fields)):
            words += [given] if isinstance(given, str) else ",".join(given).split(",")
        return words

    def knows(space: Space, asked: Asked) -> bool:
        return all(space.find(word) is not None for word in words_in(asked))

    async def one(request: Request, model: str | None, **asked: Any) -> Answer:
        call = await begin(request, model)
        call.check(k=asked.get("k"), words=words_in(asked))
        _check_candidates(call, asked)
        if question.is_light(call.space, asked) and (
            not asked.get("infer") or knows(call.space, asked)
        ):
            return function(call.space, **asked)
        return await call.heavy(function, **asked)

    async def many(request: Request, body: Batch[Question], model: str | None) -> Answer:
        call = await begin(request, model, body.model)
        items = [dict(item) for item in body.items]
        call.check(items=items, k=max((item.get("k") or 1 for item in items), default=1))
        for item in items:
            _count_before_splitting(call, item)
            call.check(words=words_in(item))
            _check_candidates(call, item)
        light = len(items) <= _LIGHT_BATCH and all(
            question.is_light(call.space, item) and knows(call.space, item) for item in items
        )
        answers = await call.batch(function, items, light=light)
        answered: Answer = results(model=call.space.label, results=answers)
        return answered

    results: Any = Results[answer]  # type: ignore[valid-type]
    batch = Annotated[Batch[question], Body(examples=[{"items": [sample]}])]  # type: ignore[valid-type]
    name = path.strip("/").replace("/", "_")
    router.get(path, name=name, summary=summary, description=question.__doc__)(
        _declared(one, _query_parameters(question, sample), answer)
    )
    router.post(path, name=f"{name}_batch", summary=f"{summary}, for a batch")(
        _declared(many, [_parameter("body", batch)], results)
    )


def _count_before_splitting(call: Call, asked: Asked) -> None:
    """Split at its commas, a list of short words takes twenty times the room."""
    for given in map(asked.get, (*_WORD_FIELDS, "candidates")):
        if isinstance(given, list):
            call.check(items=range(sum(words.count(",") + 1 for words in given)))


def _check_candidates(call: Call, asked: Asked) -> None:
    if candidates := asked.get("candidates"):
        call.check(texts=candidates)
        words = ",".join(candidates).split(",")
        call.check(items=words)
        call.check(words=words)


def _query_parameters(question: type[Question], sample: Asked) -> list[Parameter]:
    parameters = []
    for name, field in question.model_fields.items():
        query = Query(
            description=field.description,
            openapi_examples={"example": {"value": sample[name]}} if name in sample else None,
        )
        kind: Any = Annotated[(field.annotation, *field.metadata, query)]
        parameters.append(
            _parameter(name, kind, Parameter.empty if field.is_required() else field.default)
        )
    return parameters


def _parameter(name: str, kind: Any, default: Any = Parameter.empty) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=kind)


def _declared(handler: Any, parameters: list[Parameter], answer: type) -> Any:
    """The handler with the signature that FastAPI validates by and documents."""
    parameters = [_parameter("request", Request), *parameters, _parameter("model", ModelName, None)]
    handler.__signature__ = Signature(parameters, return_annotation=answer)
    handler.__annotations__ = {p.name: p.annotation for p in parameters} | {"return": answer}
    return handler
