"""Checks on a question's arguments, for callers who come by Python and meet no schema."""

import math
from numbers import Integral, Real
from typing import Any, get_args

from wordkin.errors import InputError


def check_choice(name: str, value: object, choices: Any) -> None:
    """`choices` is a Literal type. None, which asks for the default, passes."""
    if value is not None and value not in get_args(choices):
        raise InputError(f"{name} must be one of {', '.join(get_args(choices))}, not {value!r}.")


def check_whole(name: str, value: int | None, least: int = 1) -> None:
    if value is not None and not (isinstance(value, int | Integral) and value >= least):
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def check_number(
    name: str, value: float | None, least: float = -math.inf, most: float = math.inf
) -> None:
    if value is None:
        return
    if not (isinstance(value, float | int | Real) and math.isfinite(value)):
        raise InputError(f"{name} must be a finite number, not {value!r}.")
    if not least <= value <= most:
        span = f"from {least:g} to {most:g}" if math.isfinite(most) else f"at least {least:g}"
        raise InputError(f"{name} must be {span}, not {value!r}.")
