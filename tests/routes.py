"""A request for each route, from the OpenAPI document, so that tests cover new routes unasked."""

import copy
from collections.abc import Callable, Iterator
from functools import cache, reduce
from operator import getitem
from typing import Any, NamedTuple

from wordkin.api.app import create_app

Place = tuple[str | int, ...]


class Example(NamedTuple):
    method: str
    path: str
    fields: dict[str, Any]  # a POST's body, or a GET's query and path parameters

    def __str__(self) -> str:
        return f"{self.method} {self.path}"

    def places(self, kind: type) -> list[Place]:
        """Where it holds values of a kind, such as every string."""
        return list(_places(self.fields, kind, ()))

    def value_at(self, place: Place) -> Any:
        return reduce(getitem, place, self.fields)

    def changed(self, places: list[Place], change: Callable[[Any], Any]) -> "Example":
        fields = copy.deepcopy(self.fields)
        for *parents, last in places:
            holder = reduce(getitem, parents, fields)
            holder[last] = change(holder[last])
        return self._replace(fields=fields)


@cache
def _document() -> dict[str, Any]:
    return create_app().openapi()


def choices() -> set[str]:
    """The strings that name an option, such as "left", and so are no free text."""
    whole = Example("", "", _document())
    return {whole.value_at(place) for place in whole.places(str) if place[-2:-1] == ("enum",)}


def examples() -> list[Example]:
    document = _document()
    return [
        Example(method.upper(), path, _example_of(operation, document))
        for path, operations in document["paths"].items()
        for method, operation in operations.items()
    ]


def _example_of(operation: dict[str, Any], document: dict[str, Any]) -> dict[str, Any]:
    if "requestBody" in operation:
        schema = operation["requestBody"]["content"]["application/json"]["schema"]
        if "examples" not in schema:
            schema = document["components"]["schemas"][schema["$ref"].split("/")[-1]]
        return schema["examples"][0]
    fields = {}
    for parameter in operation.get("parameters", []):
        given = [one["value"] for one in parameter.get("examples", {}).values()]
        for value in given or parameter["schema"].get("examples", []):
            fields[parameter["name"]] = value
    return fields


def _places(value: Any, kind: type, place: Place) -> Iterator[Place]:
    if place and isinstance(value, kind):
        yield place
    if isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _places(inner, kind, (*place, step))
