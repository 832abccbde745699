"""What a check takes, and what it answers."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator

from wordkin.query.core.loaded_model import Answer
from wordkin.query.matching.text import NamedText
from wordkin.reuse.citations import Citation

TamperingKind = Literal["hidden_characters", "mixed_alphabets", "missing_spaces"]
SourceList = Annotated[
    Literal["sources", "texts", "archive"],
    Field(description="The list that the index counts in. archive: the model's kept documents."),
]
Score = Annotated[
    float,
    Field(description="The share of the text's words, ignored ones apart, in reused passages."),
]
Verbatim = Annotated[
    float, Field(description="The part of the score that is copied word for word.")
]
Unquoted = Annotated[float, Field(description="The score without quotations and reference lists.")]
Words = Annotated[
    int, Field(description="The text's words, ignored ones apart. Under 4, nothing can be found.")
]
SameId = Annotated[
    bool,
    Field(
        description="The source is the kept document with the text's own id. If it is the text "
        "itself, send the text with `kept`."
    ),
]


class AuthoredText(NamedText):
    author: str | int | None = Field(None, description="One author's texts are not paired.")
    kept: bool | str = Field(
        False,
        description="true if this text is the kept document with its id, which is then not a "
        "source; or that document's id.",
    )

    @model_validator(mode="after")
    def _kept_has_an_id(self) -> Self:
        if self.kept is True and self.id is None:
            raise ValueError("a text that is `kept` needs the id of its document")
        return self

    @property
    def kept_id(self) -> str | None:
        return str(self.id) if self.kept is True else self.kept or None


class Substitution(BaseModel):
    """A word that stands where the source has another form of it, or a close synonym."""

    word: str
    start: int
    end: int
    source_word: str
    source_start: int
    source_end: int
    score: float = Field(description="How alike the words are, below 1.")


class ReusedPassage(BaseModel):
    """Offsets count code points in the texts as sent, and an end is exclusive."""

    kind: Literal["verbatim", "reworded"] = Field(
        description="verbatim: the same words in the same order, whatever the case, punctuation, "
        "spacing, invisible characters and look-alike letters."
    )
    citation: Citation | None = Field(
        description="Set where the text has it as a quotation, or in a list of references."
    )
    score: float = Field(description="How closely it follows the source; 1 if verbatim.")
    start: int
    end: int
    text: str
    source: int = Field(description="The source's index in its list.")
    source_id: str | int | None
    source_in: SourceList
    same_id: SameId
    source_start: int
    source_end: int
    source_text: str
    words: int
    identical_words: int = Field(description="How many of the words are the source's own.")
    substitutions: list[Substitution]


class Tampering(BaseModel):
    """Characters that look meant to defeat a check. A bad conversion can leave them too."""

    text: int = Field(description="An index in `texts`; 0 where one text is checked.")
    text_id: str | int | None
    kind: TamperingKind
    count: int
    start: int = Field(description="Of the first of them.")
    end: int = Field(description="Of the last.")


class Share(BaseModel):
    index: int
    id: str | int | None
    source_in: SourceList
    score: Score
    unquoted: Unquoted


class SourceShare(Share):
    same_id: SameId


class TextShare(Share):
    words: Words


class Reuse(Answer):
    score: Score
    verbatim: Verbatim
    unquoted: Unquoted
    words: Words
    sources: list[SourceShare] = Field(
        description="The sources that were used, the most used first."
    )
    passages: list[ReusedPassage] = Field(description="In the text's order. None overlap.")
    tampering: list[Tampering]


class SuspiciousPair(BaseModel):
    text: int = Field(description="An index in `texts`.")
    text_id: str | int | None
    source: int = Field(description="An index in the list that `source_in` names.")
    source_id: str | int | None
    source_in: SourceList
    same_id: SameId
    score: Score
    verbatim: Verbatim
    unquoted: Unquoted
    passages: list[ReusedPassage]


class BatchReuse(Answer):
    pairs: list[SuspiciousPair] = Field(description="Worst first, up to `max_pairs`.")
    pairs_found: int = Field(description="How many pairs reach `min_score`, listed or not.")
    texts: list[TextShare] = Field(description="Every text in order, scored against all the rest.")
    tampering: list[Tampering]
