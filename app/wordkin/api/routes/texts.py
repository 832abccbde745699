"""Comparing texts, ranking passages and expanding queries."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import Field

from wordkin.api.handling import Body, ModelName, begin, example
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.matching.text import Passage, length_of
from wordkin.query.ranking.rank import Ranking, rank
from wordkin.query.texts.compare import Comparison, compare
from wordkin.query.thesaurus.expand import Expansion, expand

router = APIRouter(tags=["texts"])

# Up to these sizes an answer takes about 10 ms, and should not wait behind heavy requests.
_LIGHT_COMPARISON = 3_000  # characters
_LIGHT_RANKING = 25_000
_LIGHT_QUERY = 300
_LIGHT_PASSAGES = 200

Digits = Annotated[bool, Field(description="Treat tokens with digits as words that have others.")]
UseEncoder = Annotated[
    bool, Field(description="Use the model's neural encoder, if it has one. False is much faster.")
]


class CompareBody(Body):
    model_config = example({"a": "The firm bought a plant.", "b": "A company buys a factory."})

    a: Passage
    b: Passage
    digits: Digits = False
    encoder: UseEncoder = True


class RankBody(Body):
    model_config = example(
        {
            "query": "How tall is the tower?",
            "passages": [
                "The tower was built in 1889.",
                {"id": "facts-2", "text": "The tower has a height of 330 metres."},
            ],
        }
    )

    query: str
    passages: list[Passage]
    k: int | None = Field(default=None, ge=1, description="How many to return; all by default.")
    consensus: bool = Field(
        default=False, description="Favour what many passages agree on. Scores then depend on all."
    )
    digits: Digits = False
    encoder: UseEncoder = True


class ExpandBody(Body):
    model_config = example({"query": "police attack", "k": 5})

    query: str
    k: int = Field(default=10, ge=1, description="The most terms for each word.")
    min_score: float | None = Field(default=None, ge=-1, le=1, description="The least cosine.")
    min_count: int | None = Field(default=None, ge=0, description="Leave out rarer terms.")
    digits: Digits = False


def runs_encoder(model: LoadedModel, wanted: bool) -> bool:
    """Such a request goes to the pool, so that the encoder never holds up a word's look-up."""
    return wanted and model.stored.encoder is not None


def is_light_ranking(
    model: LoadedModel, query: str, passages: Sequence[Passage], encoder: bool
) -> bool:
    return (
        not runs_encoder(model, encoder)
        and len(query) <= _LIGHT_QUERY
        and len(passages) <= _LIGHT_PASSAGES
        and length_of(passages) <= _LIGHT_RANKING
    )


@router.post("/compare", summary="How alike are two texts?")
async def post_compare(request: Request, body: CompareBody, model: ModelName = None) -> Comparison:
    """A score from 0 to 1, with the words that were aligned, substituted and left over."""
    call = await begin(request, model, body.model)
    call.check(texts=[body.a, body.b])
    options = body.model_dump(include={"digits", "encoder"})
    is_small = length_of([body.a, body.b]) <= _LIGHT_COMPARISON
    if is_small and not runs_encoder(call.space, body.encoder):
        return compare(call.space, body.a, body.b, **options)
    return await call.heavy(compare, body.a, body.b, **options)


@router.post("/rank", summary="Which passages answer a question?")
async def post_rank(request: Request, body: RankBody, model: ModelName = None) -> Ranking:
    """The passages, best first, each with the words that matched the query's."""
    call = await begin(request, model, body.model)
    call.check(k=body.k)
    call.check(items=body.passages, texts=[body.query, *body.passages])
    options = body.model_dump(include={"k", "consensus", "digits", "encoder"})
    if is_light_ranking(call.space, body.query, body.passages, body.encoder):
        return rank(call.space, body.query, body.passages, **options)
    return await call.heavy(rank, body.query, body.passages, **options)


@router.post("/expand", summary="Which other words suit a query?")
async def post_expand(request: Request, body: ExpandBody, model: ModelName = None) -> Expansion:
    """Weighted related terms for each word of a query, chosen to suit the whole query."""
    call = await begin(request, model, body.model)
    call.check(k=body.k, texts=[body.query])
    return await call.heavy(expand, **body.model_dump(exclude={"model"}))
