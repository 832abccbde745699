"""What a check takes, and what it answers."""

from typing import Annotated, Literal, Self, get_args

from pydantic import BaseModel, Field, model_validator

from wordkin.query.core.loaded_model import Answer
from wordkin.query.matching.text import NamedText
from wordkin.reuse.citations import Citation

Kind = Literal["verbatim", "reworded", "paraphrased"]
KINDS: tuple[Kind, ...] = get_args(Kind)  # the closest copy first
TamperingKind = Literal["hidden_characters", "mixed_alphabets", "missing_spaces"]
SourceList = Annotated[
    Literal["sources", "texts", "archive"],
    Field(description="The list that the index counts in. archive: the model's kept documents."),
]
Similarity = Annotated[
    float,
    Field(
        description="From 0 to 1: the unquoted share, and for the rest the share of the text's "
        "distinct words that the source has. It ranks, and is no evidence."
    ),
]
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


class _Offsets(BaseModel):
    start: int
    end: int
    source_start: int
    source_end: int


class Substitution(_Offsets):
    """A word that stands where the source has another form of it, or a close synonym."""

    word: str
    source_word: str
    score: float = Field(description="How alike the words are, below 1.")


class SentencePair(_Offsets):
    """One or two sentences of a paraphrase, and the one or two that they answer to."""

    score: float = Field(description="Their cosine, by the model's encoder.")


class _Source(BaseModel):
    source: int = Field(description="An index in the list that `source_in` names.")
    source_id: str | int | None
    source_in: SourceList


class ReusedPassage(_Source, _Offsets):
    """Offsets count code points in the texts as sent, and an end is exclusive."""

    kind: Kind = Field(
        description="verbatim: the same words in the same order, whatever the case, punctuation, "
        "spacing, invisible characters and look-alike letters. reworded: the source's wording, "
        "edited. paraphrased: its statements in its order, in other words; weaker evidence."
    )
    citation: Citation | None = Field(
        description="Set where the text has it as a quotation, or in a list of references."
    )
    score: float = Field(description="How closely it follows the source; 1 if verbatim.")
    text: str
    same_id: SameId
    source_text: str
    source_before: str = Field(description="A few words of context, after … if there is more.")
    source_after: str = Field(description="Likewise, before … if there is more.")
    words: int
    identical_words: int = Field(description="How many of the words are the source's own.")
    substitutions: list[Substitution] = Field(description="Of a reworded passage.")
    sentences: list[SentencePair] = Field(description="Of a paraphrased passage.")


class Tampering(BaseModel):
    """Characters that look meant to defeat a check. A bad conversion can leave them too."""

    text: int = Field(description="An index in `texts`; 0 where one text is checked.")
    text_id: str | int | None
    kind: TamperingKind
    count: int
    start: int = Field(description="Of the first of them.")
    end: int = Field(description="Of the last.")


class _Scores(BaseModel):
    score: float = Field(
        description="The share of the text's words, ignored ones apart, in reused passages."
    )
    verbatim: float = Field(description="The part of the score that is copied word for word.")
    paraphrased: float = Field(description="The part of the score that is paraphrased.")
    unquoted: float = Field(description="The score without quotations and reference lists.")
    similarity: Similarity


class _Share(_Scores):
    index: int
    id: str | int | None
    source_in: SourceList


class SourceShare(_Share):
    same_id: SameId


class TextShare(_Share):
    words: Words


class _Pair(_Source):
    text: int = Field(description="An index in `texts`; 0 where one text is checked.")
    text_id: str | int | None


class NearMiss(_Pair):
    """A pair with no passage. Nobody is accused by it."""

    similarity: Similarity


class SuspiciousPair(_Scores, _Pair):
    same_id: SameId
    passages: list[ReusedPassage]


class _Check(Answer):
    paraphrases_checked: bool = Field(description="false without an encoder, or if declined.")
    tampering: list[Tampering]


class Reuse(_Scores, _Check):
    """`similarity` is that to the most similar source."""

    words: Words
    sources: list[SourceShare] = Field(description="Those that were used, by unquoted share.")
    passages: list[ReusedPassage] = Field(description="In the text's order. None overlap.")
    near_misses: list[NearMiss] = Field(
        description="The other sources and a few of the archive's, the most similar first."
    )


class BatchReuse(_Check):
    pairs: list[SuspiciousPair] = Field(description="By unquoted share, up to `max_pairs`.")
    pairs_found: int = Field(description="How many pairs reach `min_score`, listed or not.")
    texts: list[TextShare] = Field(description="Every text in order, scored against all the rest.")
    near_misses: list[NearMiss] = Field(
        description="Of each text's ten closest, up to `max_pairs`, the most similar first."
    )
