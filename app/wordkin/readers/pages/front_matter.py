"""The YAML or TOML metadata at the top of a Markdown file."""

import math
import re
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

_LONGEST = 2**16  # characters, and values once YAML's aliases are expanded
_FENCED = re.compile(
    r"\s*?^(?:---[ \t]*\n(?P<yaml>.*?)^(?:---|\.\.\.)|\+\+\+[ \t]*\n(?P<toml>.*?)^\+\+\+)[ \t]*$",
    re.M | re.S,
)
_FIELD = re.compile(r"[\w.-]+ *[:=]")


class FrontMatter(NamedTuple):
    end: int  # where the Markdown begins
    fields: dict[str, Any]
    warnings: tuple[str, ...] = ()


class _Loader(yaml.SafeLoader):  # type: ignore[misc]
    """Dates, times, `1.10`, `007` and `no` stay as they were written."""

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        """Merge keys stay ordinary keys, as merging takes exponential time on nested aliases."""

    def _plain_value(self, node: yaml.ScalarNode) -> Any:
        value = yaml.SafeLoader.yaml_constructors[node.tag](self, node)
        return value if str(value).lower() == node.value.lower() else node.value


for _type in ("int", "float", "bool"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_type}", _Loader._plain_value)
for _type in ("timestamp", "merge", "value"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_type}", _Loader.construct_scalar)


def front_matter(markup: str) -> FrontMatter:
    """Text between two rules is front matter only if it holds fields."""
    if not (fenced := _FENCED.match(markup)):
        return FrontMatter(0, {})
    language = "yaml" if fenced["toml"] is None else "toml"
    source = fenced[language]
    try:
        if len(source) > _LONGEST:
            raise ValueError("too long")
        fields = yaml.load(source, _Loader) if language == "yaml" else tomllib.loads(source)
        fields = _as_json(fields, iter(range(_LONGEST)))
    except (yaml.YAMLError, ValueError, RecursionError):
        if not _FIELD.match(source):
            return FrontMatter(0, {})
        warning = (
            f"has front matter that is too long or is not {language.upper()}. It was left out."
        )
        return FrontMatter(fenced.end(), {}, (warning,))
    # After an empty line, "Note: ..." is more likely a paragraph.
    is_prose = (
        source.startswith("\n") and isinstance(fields, dict) and not all(map(str.islower, fields))
    )
    if isinstance(fields, dict) and not is_prose:
        return FrontMatter(fenced.end(), fields)
    return FrontMatter(0, {})


def _as_json(value: Any, budget: Iterator[int]) -> Any:
    for _ in range(1 + len(value) // 16 if isinstance(value, str | bytes) else 1):
        if next(budget, None) is None:
            raise ValueError("too long")
    if isinstance(value, dict):
        return {_as_json(str(key), budget): _as_json(own, budget) for key, own in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(own, budget) for own in value]
    if value is None or isinstance(value, int) or (type(value) is float and math.isfinite(value)):
        return value
    return str(value).encode(errors="replace").decode()
