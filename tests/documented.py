"""The examples in the docs."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"
ADDRESS = "http://localhost:8000"
# To the first line end that is neither quoted nor escaped.
COMMAND = re.compile(r"""^(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\n])+""", re.M | re.S)


def blocks(page):
    """Each one's language and text."""
    return re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(encoding="utf-8"), re.M | re.S)


def missing_fields(shown, answer):
    """An empty list in the answer vouches for whatever might have been in it."""
    given = _fields(answer)
    open_ended = tuple(path[:-2] for path in given if path.endswith(".*"))
    wanted = {path for path in _fields(shown) if not path.endswith(".*")}
    return {path for path in wanted - given if not path.startswith(open_ended)}


def _fields(value, path=""):
    if isinstance(value, dict):
        return {path}.union(*(_fields(inner, f"{path}.{name}") for name, inner in value.items()))
    if isinstance(value, list):
        return {path}.union(*(_fields(one, path) for one in value)) if value else {f"{path}.*"}
    return {path}
