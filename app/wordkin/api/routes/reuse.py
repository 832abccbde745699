"""Plagiarism checks: one text against its sources, and a whole class."""

from collections.abc import Sequence
from typing import Annotated, TypeAlias

from fastapi import APIRouter, Query, Request
from pydantic import Field

from wordkin.api.access import require_write_key
from wordkin.api.handling import Body, Call, ModelName, begin, example
from wordkin.errors import InputError
from wordkin.query.matching.text import Passage, named
from wordkin.reuse.answers import AuthoredText, BatchReuse, Reuse
from wordkin.reuse.check import MAX_PAIRS, check_size, reuse, reuse_batch

router = APIRouter(tags=["plagiarism"])

_READING = (
    "The lighthouse was built in 1874 on a granite reef, after three colliers sank there in a "
    "single winter. Its keepers rowed ashore for supplies whenever the weather allowed."
)
_ESSAY = (
    "I visited the coast in May. The lighthouse was constructed in 1874 on a granite reef, after "
    "three colliers sank there in one winter."
)
_ARCHIVE = "Check against the model's kept documents too."

Archive = Annotated[bool, Query(description=_ARCHIVE)]
Authored: TypeAlias = str | AuthoredText


class CheckBody(Body):
    ignore: list[Passage] | str = Field(
        default=[], description="Texts that anyone may repeat, such as the assignment."
    )
    archive: bool = Field(default=False, description=_ARCHIVE)
    paraphrases: bool = Field(
        default=True, description="Look for them if the model has an encoder. false is quicker."
    )


class ReuseBody(CheckBody):
    model_config = example({"text": _ESSAY, "sources": [{"id": "guidebook", "text": _READING}]})

    text: Authored
    sources: list[Authored] = Field(default=[], description="Required without `archive`.")
    store: bool = Field(
        default=False,
        description="Check against the archive, and then keep the text there under its id. "
        "Needs a write key.",
    )


class BatchReuseBody(CheckBody):
    model_config = example(
        {
            "texts": [{"id": "first", "text": _ESSAY}, {"id": "second", "text": _READING}],
            "ignore": ["Describe a building that you have visited."],
        }
    )

    texts: list[Authored] = Field(description="Checked against each other and the sources.")
    sources: list[Authored] = Field(default=[], description="Readings, which are not checked.")
    min_score: float = Field(default=0, ge=0, le=1, description="Leave out pairs that score less.")
    max_pairs: int = Field(default=MAX_PAIRS, ge=1, description="List at most this many pairs.")


def _check_limits(call: Call, texts: Sequence[Passage], ignore: list[Passage] | str) -> None:
    """Here as well as in the check itself, so that a refusal does not wait for the pool."""
    everything = [*texts, *([ignore] if isinstance(ignore, str) else ignore)]
    call.check(items=everything, texts=everything)
    check_size(len(everything), sum(len(named(text).text) for text in everything))


@router.post("/reuse", summary="Find the passages that a text takes from its sources")
async def post_reuse(
    request: Request, body: ReuseBody, model: ModelName = None, archive: Archive = False
) -> Reuse:
    call = await begin(request, model, body.model)
    if body.store:
        require_write_key(call.host.settings, request.scope)
    if not (archive or body.archive or body.store or "sources" in body.model_fields_set):
        raise InputError("There is nothing to check against. Send sources, or archive=true.")
    _check_limits(call, [body.text, *body.sources], body.ignore)
    return await call.heavy(
        reuse,
        body.text,
        body.sources,
        ignore=body.ignore,
        archive=archive or body.archive,
        store=body.store,
        paraphrases=body.paraphrases,
    )


@router.post("/reuse/batch", summary="Check texts against each other and against sources")
async def post_reuse_batch(
    request: Request, body: BatchReuseBody, model: ModelName = None, archive: Archive = False
) -> BatchReuse:
    call = await begin(request, model, body.model)
    _check_limits(call, [*body.texts, *body.sources], body.ignore)
    return await call.heavy(
        reuse_batch,
        body.texts,
        body.sources,
        ignore=body.ignore,
        archive=archive or body.archive,
        paraphrases=body.paraphrases,
        min_score=body.min_score,
        max_pairs=body.max_pairs,
    )
