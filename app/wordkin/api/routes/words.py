"""Questions about words as vectors."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BeforeValidator, Field, FiniteFloat

from wordkin.api.handling import example
from wordkin.api.routes.batched import Asked, K, Question, Word, add_get_and_batch
from wordkin.query.core.forms import chosen_forms
from wordkin.query.vectors import points
from wordkin.query.vectors.geometry import SpaceName
from wordkin.query.vectors.selection import default_metric, default_space
from wordkin.query.words.analogy import Method, analogy
from wordkin.query.words.lists import stored_lists
from wordkin.query.words.similar import similar
from wordkin.query.words.similarity import similarity
from wordkin.query.words.vector import vector
from wordkin.query.words.vocabulary import words
from wordkin.query.words.word_sets import odd_one_out, set_similarity
from wordkin.recipe import Forms, Metric
from wordkin.space import Space

router = APIRouter(tags=["words"])

WhichSpace = Annotated[SpaceName | None, Field(description="dense, if the model has it.")]
WhichMetric = Annotated[Metric | None, Field(description="By default the recipe's own.")]
Order = Annotated[float | None, Field(ge=1, le=100, description="The order of minkowski.")]
Infer = Annotated[
    points.Infer,
    Field(description="Place an unknown term by its words, or its spelling; words never guesses."),
]
WhichForms = Annotated[
    Forms | None,
    Field(
        description="grouped lists each word once; all lists every form. By default the recipe's."
    ),
]
CorpusOnly = Annotated[bool, Field(description="Leave out a prior's general words.")]
_SEVERAL = "Repeat it, or put commas between words."

_LIGHT_LIST = 200  # words
# A filter may use up the stored neighbours.
_TAKE_A_SEARCH = (
    *("positive", "negative", "vector", "candidates"),
    *("min_score", "min_count", "corpus_only", "exclude_variants", "exclude_opposites"),
)


_MOST_NUMBERS = 100_000  # past any model's dimensions; the rest stays one string, and is refused


def _split_numbers(given: object) -> object:
    if isinstance(given, list) and len(given) == 1 and isinstance(given[0], str):
        return given[0].strip("[] ").split(",", _MOST_NUMBERS)
    return given


def _is_dense(space: Space, asked: Asked) -> bool:
    return (asked["space"] or default_space(space)) == "dense"


class SimilarQuestion(Question):
    """The nearest words that pass every filter, best first. Never the word itself."""

    model_config = example({"word": "moon", "k": 5})

    word: Word | None = Field(default=None, description="Or give positive, or vector.")
    k: K = 10
    positive: list[str] | None = Field(default=None, description=f"Words to add up. {_SEVERAL}")
    negative: list[str] | None = Field(default=None, description=f"Words to subtract. {_SEVERAL}")
    vector: Annotated[list[FiniteFloat] | None, BeforeValidator(_split_numbers)] = Field(
        default=None, description="In the dense space. In a URL, put commas between its numbers."
    )
    forms: WhichForms = None
    min_score: FiniteFloat | None = Field(default=None, description="For cosine and dot.")
    max_distance: FiniteFloat | None = Field(default=None, description="For the other metrics.")
    min_count: int | None = Field(default=None, ge=0, description="Leave out rarer words.")
    corpus_only: CorpusOnly = False
    candidates: list[str] | None = Field(default=None, description=f"Rank only these. {_SEVERAL}")
    exclude_variants: bool = Field(
        default=False, description="Leave out the word's inflections and respellings."
    )
    exclude_opposites: bool = Field(default=False, description="Leave out opposites and siblings.")
    metric: WhichMetric = None
    r: Order = None
    space: WhichSpace = None
    infer: Infer = False

    @staticmethod
    def is_light(space: Space, asked: Asked) -> bool:
        by_cosine = (asked["metric"] or default_metric(space)) == "cosine"
        if any(map(asked.get, _TAKE_A_SEARCH)) or not (by_cosine and _is_dense(space, asked)):
            return False
        table = stored_lists(space, chosen_forms(space, asked["forms"]) == "grouped")
        if table is None or asked["k"] > table.ids.shape[1]:
            return False
        word = space.find(asked["word"] or "")
        return word is None or table.ids.item(word, asked["k"] - 1) >= 0 or not space.stored.forms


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


class SetSimilarityQuestion(Question):
    """Two sets of words as wholes, and each word of one against each of the other."""

    model_config = example({"a": ["moon", "sun"], "b": ["earth", "war"]})

    a: list[str] = Field(description=_SEVERAL)
    b: list[str] | None = Field(default=None, description=f"By default, a again. {_SEVERAL}")
    infer: Infer = False


class OddOneOutQuestion(Question):
    """The word that lies farthest from the mean of them all."""

    model_config = example({"words": ["monday", "friday", "moon", "sunday"]})

    words: list[str] = Field(description=f"Three or more. {_SEVERAL}")
    infer: Infer = False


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
    forms: WhichForms = None
    exclude_variants: bool = Field(
        default=False, description="Leave out the three words' inflections and respellings too."
    )
    corpus_only: CorpusOnly = False
    space: WhichSpace = None
    infer: Infer = False


class WordsQuestion(Question):
    """The words that start with a prefix, the most frequent first."""

    model_config = example({"prefix": "phil"})

    prefix: str = Field(default="", max_length=1000)
    k: K = 10
    offset: int = Field(default=0, ge=0, description="How many words to skip.")
    corpus_only: CorpusOnly = False

    @staticmethod
    def is_light(space: Space, asked: Asked) -> bool:
        return bool(asked["k"] <= _LIGHT_LIST)


add_get_and_batch(router, "/similar", SimilarQuestion, similar, "A word's neighbours")
add_get_and_batch(router, "/similarity", SimilarityQuestion, similarity, "How alike two words are")
add_get_and_batch(
    router, "/similarity/sets", SetSimilarityQuestion, set_similarity, "How alike two sets are"
)
add_get_and_batch(router, "/odd-one-out", OddOneOutQuestion, odd_one_out, "The odd one out")
add_get_and_batch(router, "/vector", VectorQuestion, vector, "A word's vector")
add_get_and_batch(router, "/analogy", AnalogyQuestion, analogy, "Complete an analogy")
add_get_and_batch(router, "/words", WordsQuestion, words, "Browse the vocabulary")
