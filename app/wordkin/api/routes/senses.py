"""Groups of words, senses of a word, and words known only by their uses."""

from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import Field

from wordkin.api.handling import Body, ModelName, begin, example
from wordkin.api.routes.batched import K, Question, Word, add_get_and_batch
from wordkin.query.senses.cluster import DEFAULT_TOP, MAX_GROUPS, MAX_WORDS, Clusters, cluster
from wordkin.query.senses.disambiguate import Disambiguation, disambiguate
from wordkin.query.senses.infer import Inferred, infer
from wordkin.query.senses.senses import DEFAULT_MAX_SENSES, DEFAULT_MAX_SIMILARITY, senses
from wordkin.query.senses.tuning import FIRST_GROUPS

router = APIRouter(tags=["groups and senses"])

MaxSenses = Annotated[int, Field(ge=1, le=FIRST_GROUPS, description="The most senses to find.")]
MaxSimilarity = Annotated[
    float, Field(ge=0, le=1, description="Uses that are more alike than this are one sense.")
]


class ClusterBody(Body):
    model_config = example({"words": ["monday", "friday", "moon", "sun", "war", "army"]})

    words: list[str] | None = Field(default=None, description=f"Up to {MAX_WORDS:,}.")
    top: int | None = Field(
        default=None, ge=1, description=f"Without words: the most frequent ({DEFAULT_TOP})."
    )
    groups: int | None = Field(
        default=None, ge=1, description=f"Up to {MAX_GROUPS}. By default, the number is chosen."
    )
    infer: bool = Field(default=False, description="Place unknown words by their spelling.")


class SensesQuestion(Question):
    """A word's senses, each shown by its neighbours and by the contexts behind it."""

    model_config = example({"word": "bank"})

    word: Word
    k: K = 10
    max_senses: MaxSenses = DEFAULT_MAX_SENSES
    max_similarity: MaxSimilarity = DEFAULT_MAX_SIMILARITY


class DisambiguateBody(Body):
    model_config = example({"word": "bank", "text": "They camped on the bank of the river."})

    word: Word
    text: str
    senses: dict[str, list[str]] | None = Field(
        default=None, description="Labels, each with example sentences. By default, GET /senses's."
    )
    start: int | None = Field(
        default=None, ge=0, description="The offset of the occurrence meant. By default, all."
    )
    k: K = 10
    max_senses: MaxSenses = DEFAULT_MAX_SENSES
    max_similarity: MaxSimilarity = DEFAULT_MAX_SIMILARITY


class InferBody(Body):
    model_config = example(
        {"word": "zorbel", "sentences": ["She tuned her zorbel.", "A zorbel has four strings."]}
    )

    word: Word
    sentences: list[str]
    k: K = 10


@router.post("/cluster", summary="Sort words into groups")
async def post_cluster(request: Request, body: ClusterBody, model: ModelName = None) -> Clusters:
    call = await begin(request, model, body.model)
    call.check(items=body.words, words=body.words or ())
    answer = await call.heavy(cluster, **body.model_dump(exclude={"model"}))
    call.count_words(len(body.words or ()), len(answer.unknown_words))
    return answer


add_get_and_batch(router, "/senses", SensesQuestion, senses, "A word's senses")


@router.post("/disambiguate", summary="Which sense does a text mean?")
async def post_disambiguate(
    request: Request, body: DisambiguateBody, model: ModelName = None
) -> Disambiguation:
    call = await begin(request, model, body.model)
    examples = [sentence for given in (body.senses or {}).values() for sentence in given]
    call.check(k=body.k, items=examples, words=[body.word], texts=[body.text, *examples])
    return await call.heavy(disambiguate, **body.model_dump(exclude={"model"}))


@router.post("/infer", summary="Place a new word from sentences that use it")
async def post_infer(request: Request, body: InferBody, model: ModelName = None) -> Inferred:
    call = await begin(request, model, body.model)
    call.check(k=body.k, items=body.sentences, words=[body.word], texts=body.sentences)
    return await call.heavy(infer, body.word, body.sentences, body.k)
