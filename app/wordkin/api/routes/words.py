"""Questions about words as vectors."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field, FiniteFloat

from wordkin.api.routes.batched import Asked, K, Question, Word, add_get_and_batch
from wordkin.api.serving import example
from wordkin.query.space import Space
from wordkin.query.vectors.geometry import SpaceName
from wordkin.query.vectors.selection import default_space
from wordkin.query.words.analogy import Method, analogy
from wordkin.query.words.similar import similar, stored_depth
from wordkin.query.words.similarity import similarity
from wordkin.query.words.vector import vector
from wordkin.query.words.vocabulary import words
from wordkin.recipe import Metric

router = APIRouter(tags=["words"])

WhichSpace = Annotated[SpaceName | None, Field(description="dense, if the model has it.")]
WhichMetric = Annotated[Metric | None, Field(description="By default the recipe's own.")]
Order = Annotated[float | None, Field(ge=1, le=100, description="The order of minkowski.")]
Infer = Annotated[bool, Field(description="Compose an unknown word's vector from its spelling.")]

_LIGHT_LIST = 200  # words


def _is_dense(space: Space, asked: Asked) -> bool:
    return (asked["space"] or default_space(space)) == "dense"


class SimilarQuestion(Question):
    """The closest words that pass every filter, closest first. Never the word itself."""

    model_config = example({"word": "moon", "k": 5})

    word: Word
    k: K = 10
    min_score: FiniteFloat | None = Field(default=None, description="For cosine and dot.")
    max_distance: FiniteFloat | None = Field(default=None, description="For the other metrics.")
    min_count: int | None = Field(default=None, ge=0, description="Leave out rarer words.")
    candidates: list[str] | None = Field(
        default=None, description="Rank only these. Repeat it, or put commas between words."
    )
    exclude_variants: bool = Field(
        default=False, description="Leave out the word's inflections and respellings."
    )
    metric: WhichMetric = None
    r: Order = None
    space: WhichSpace = None
    infer: Infer = False

    @staticmethod
    def is_light(space: Space, asked: Asked) -> bool:
        # A filter may use up the stored neighbours, and then it takes a search.
        if asked["min_count"] or asked["exclude_variants"] or asked["candidates"] is not None:
            return False
        return bool(asked["k"] <= stored_depth(space, asked["metric"], asked["space"]))


class SimilarityQuestion(Question):
    """The score of two words. `kl` gives KL(a‖b); `js` runs from 0 to 2."""

    model_config = example({"a": "moon", "b": "earth"})

    a: Word
    b: Word
    metric: WhichMetric = None
    r: Order = None
    space: WhichSpace = None
    infer: Infer = False

    @staticmethod
    def is_light(space: Space, asked: Asked) -> bool:
        return _is_dense(space, asked)


class VectorQuestion(Question):
    """A list of numbers in the dense space, or weights of named contexts in the sparse one."""

    model_config = example({"word": "moon"})

    word: Word
    space: WhichSpace = None
    normalize: bool = Field(default=True, description="false gives the stored values.")
    k: int | None = Field(default=None, ge=1, description="Only the heaviest sparse contexts.")
    infer: Infer = False

    @staticmethod
    def is_light(space: Space, asked: Asked) -> bool:
        return _is_dense(space, asked)


class AnalogyQuestion(Question):
    """a is to b as c is to what? The three are never answers."""

    model_config = example({"a": "day", "b": "days", "c": "year"})

    a: Word
    b: Word
    c: Word
    k: K = 10
    method: Method = Field(default="add", description="3CosAdd or 3CosMul.")
    exclude_variants: bool = Field(
        default=False, description="Leave out the three words' inflections and respellings too."
    )
    space: WhichSpace = None
    infer: Infer = False


class WordsQuestion(Question):
    """The words that start with a prefix, the most frequent first."""

    model_config = example({"prefix": "phil"})

    prefix: str = Field(default="", max_length=1000)
    k: K = 10
    offset: int = Field(default=0, ge=0, description="How many words to skip.")

    @staticmethod
    def is_light(space: Space, asked: Asked) -> bool:
        return bool(asked["k"] <= _LIGHT_LIST)


add_get_and_batch(router, "/similar", SimilarQuestion, similar, "A word's neighbours")
add_get_and_batch(router, "/similarity", SimilarityQuestion, similarity, "How alike two words are")
add_get_and_batch(router, "/vector", VectorQuestion, vector, "A word's vector")
add_get_and_batch(router, "/analogy", AnalogyQuestion, analogy, "Complete an analogy")
add_get_and_batch(router, "/words", WordsQuestion, words, "Browse the vocabulary")
