"""Plagiarism checks: one text against its sources, and a whole class."""

from fastapi import APIRouter, Request
from pydantic import Field

from wordkin.api.serving import Body, Call, ModelName, begin, example
from wordkin.query.matching.text import Passage, named
from wordkin.query.reuse.check import MAX_PAIRS, BatchReuse, Reuse, check_size, reuse, reuse_batch

router = APIRouter(tags=["plagiarism"])

_READING = (
    "The lighthouse was built in 1874 on a granite reef, after three colliers sank there in a "
    "single winter. Its keepers rowed ashore for supplies whenever the weather allowed."
)
_ESSAY = (
    "I visited the coast in May. The lighthouse was constructed in 1874 on a granite reef, after "
    "three colliers sank there in one winter."
)
_IGNORE = "Texts that anyone may repeat, such as the assignment."


class ReuseBody(Body):
    model_config = example({"text": _ESSAY, "sources": [{"id": "guidebook", "text": _READING}]})

    text: Passage
    sources: list[Passage]
    ignore: list[Passage] | str = Field(default=[], description=_IGNORE)


class BatchReuseBody(Body):
    model_config = example(
        {
            "texts": [{"id": "first", "text": _ESSAY}, {"id": "second", "text": _READING}],
            "ignore": ["Describe a building that you have visited."],
        }
    )

    texts: list[Passage] = Field(description="Checked against each other and the sources.")
    sources: list[Passage] = Field(default=[], description="Readings, which are not checked.")
    ignore: list[Passage] | str = Field(default=[], description=_IGNORE)
    min_score: float = Field(default=0, ge=0, le=1, description="Leave out pairs that score less.")
    max_pairs: int = Field(default=MAX_PAIRS, ge=1, description="List at most this many pairs.")


def _check_limits(call: Call, texts: list[Passage], ignore: list[Passage] | str) -> None:
    """Here as well as in the check itself, so that a refusal does not wait for the pool."""
    everything = [*texts, *([ignore] if isinstance(ignore, str) else ignore)]
    call.check(items=everything, texts=everything)
    check_size(len(everything), sum(len(named(text).text) for text in everything))


@router.post("/reuse", summary="Find the passages that a text takes from its sources")
async def post_reuse(request: Request, body: ReuseBody, model: ModelName = None) -> Reuse:
    call = await begin(request, model, body.model)
    _check_limits(call, [body.text, *body.sources], body.ignore)
    return await call.heavy(reuse, body.text, body.sources, ignore=body.ignore)


@router.post("/reuse/batch", summary="Check texts against each other and against sources")
async def post_reuse_batch(
    request: Request, body: BatchReuseBody, model: ModelName = None
) -> BatchReuse:
    call = await begin(request, model, body.model)
    _check_limits(call, [*body.texts, *body.sources], body.ignore)
    return await call.heavy(
        reuse_batch,
        body.texts,
        body.sources,
        ignore=body.ignore,
        min_score=body.min_score,
        max_pairs=body.max_pairs,
    )
