"""Questions that are answered from counts."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from wordkin.api.handling import example
from wordkin.api.routes.batched import Asked, K, Question, Word, add_get_and_batch
from wordkin.formulas.association import Association
from wordkin.query.associations.collocates import Side, collocates
from wordkin.query.associations.collocations import collocations
from wordkin.query.associations.explain import explain
from wordkin.query.associations.key_terms import terms
from wordkin.query.associations.pmi import Margins, pmi
from wordkin.query.core.scopes import Scope
from wordkin.recipe import Explained
from wordkin.space import Space

router = APIRouter(tags=["counts"])

RankedBy = Annotated[Association, Field(description="What to rank by.")]
MinCount = Annotated[
    int | None,
    Field(ge=0, description="Leave out pairs seen fewer times. By default it suits the counts."),
]


class PmiQuestion(Question):
    """PMI in bits, with the raw counts that it comes from, whatever the recipe."""

    model_config = example({"word": "united", "context": "states"})

    word: Word
    context: Word = Field(description="A word, a relation such as `obj/tea`, or a table's column.")
    scope: Scope | None = Field(
        default=None, description="window, unless the context names a relation or a column."
    )
    margins: Margins | None = Field(
        default=None, description="By default table in a window, and tokens for adjacent words."
    )
    alpha: float = Field(default=1, gt=0, le=1, description="Context smoothing; 0.75 is usual.")
    add_k: float = Field(default=0, ge=0, le=1e6, description="Added to every cell, seen or not.")

    @staticmethod
    def is_light(space: Space, asked: Asked) -> bool:
        model = space.stored
        named = model.table_counts or model.dependency_counts or model.document_counts
        return not named and asked["alpha"] == 1 and not asked["add_k"]


class ExplainQuestion(Question):
    """The contexts that make two words alike, and those that set each apart."""

    model_config = example({"a": "moon", "b": "earth"})

    a: Word
    b: Word
    k: K = 10
    min_count: MinCount = None
    contexts: Explained | None = Field(
        default=None,
        description="content leaves out function words and the two words. By default the recipe's.",
    )


class CollocatesQuestion(Question):
    """A word's strongest contexts, by side or by grammatical relation, with their counts."""

    model_config = example({"word": "war", "side": "left"})

    word: Word
    k: K = 10
    side: Side | None = Field(default=None, description="Where in the window the context stands.")
    relation: str | None = Field(
        default=None, max_length=1000, description="On a syntax model: `obj`, `obj-of` and so on."
    )
    association: RankedBy = "logdice"
    min_count: MinCount = None


class CollocationsQuestion(Question):
    """The corpus's stickiest pairs of adjacent words."""

    model_config = example({"association": "pmi", "k": 20})

    k: K = 10
    association: RankedBy = "logdice"
    min_count: MinCount = None


class TermsQuestion(Question):
    """The words and multi-word terms that the corpus uses more than general language does."""

    model_config = example({"min_words": 2, "k": 20})

    k: K = 10
    offset: int = Field(default=0, ge=0, description="How many terms to skip.")
    min_words: int = Field(default=1, ge=1, description="2 gives multi-word terms alone.")
    max_words: int | None = Field(default=None, ge=1, description="1 gives single words alone.")


add_get_and_batch(router, "/terms", TermsQuestion, terms, "The corpus's key terms")
add_get_and_batch(router, "/pmi", PmiQuestion, pmi, "A pair's pointwise mutual information")
add_get_and_batch(router, "/explain", ExplainQuestion, explain, "Why two words are alike")
add_get_and_batch(router, "/collocates", CollocatesQuestion, collocates, "A word's collocates")
add_get_and_batch(
    router, "/collocations", CollocationsQuestion, collocations, "The stickiest pairs"
)
