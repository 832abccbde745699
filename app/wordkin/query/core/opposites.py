"""The opposites and siblings that a build found for a word."""

from collections.abc import Callable

from pydantic import BaseModel, Field

from wordkin.errors import Unanswerable
from wordkin.query.core.loaded_model import LoadedModel


class Opposition(BaseModel):
    """Why two words are opposites, or siblings such as two weekdays, and no synonyms."""

    joined: int = Field(description='Times that the corpus has any of their forms as in "X or Y".')
    negated: bool = Field(description="Whether a prefix sets them apart, as in fair and unfair.")


def opposition_to(model: LoadedModel, word: int) -> Callable[[int], Opposition | None]:
    """From another word's id to what sets the two against each other, if the model knows any."""
    forms, table = model.stored.forms, model.stored.opposites
    if forms is None or table is None or word < 0:
        return lambda other: None
    heads = forms.heads.data  # a memoryview gives a number faster than numpy does
    cells = table.of(heads[word])

    def opposition(other: int) -> Opposition | None:
        if (cell := cells.get(heads[other])) is None:
            return None
        return Opposition(joined=table.joined.item(cell), negated=table.negated.item(cell))

    return opposition


def need_opposites(model: LoadedModel) -> None:
    if model.stored.opposites is None:
        raise Unanswerable(
            f"{model.label} has no counts of opposites. Build it from text with --opposites, "
            "which the default recipe has, and with a --language that has rules for them."
        )
