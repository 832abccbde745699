"""How far two words' likeness rests on a prior, which no context of the corpus can show."""

from pydantic import BaseModel, Field

from wordkin.query.core import rounding
from wordkin.query.core.loaded_model import LoadedModel


class PriorShare(BaseModel):
    name: str = Field(description="The encoder or model that the build started from.")
    score: float = Field(description="The cosine in the dense space, as /similarity gives it.")
    share_a: float = Field(description="The prior's share of a's vector, from 0 to 1.")
    share_b: float
    note: str


def prior_share(model: LoadedModel, a: int, b: int) -> PriorShare | None:
    record, prior = model.manifest.prior, model.stored.prior
    if record is None or prior is None:
        return None
    shares = {model.entries[word]: round(prior.shares.item(word), 2) for word in (a, b)}
    leaning = " and ".join(repr(word) for word, share in shares.items() if share > 0.5)
    note = "Both words rest mostly on the corpus, whose contexts are listed."
    if leaning:
        note = (
            f"For {leaning}, the model rests mostly on the prior {record.name}. "
            "The contexts that are listed show only the corpus's part."
        )
    vectors = model.dense.unit
    return PriorShare(
        name=record.name,
        score=rounding.cosines(vectors[[a]].astype(float) @ vectors[b]).item(),
        share_a=shares[model.entries[a]],
        share_b=shares[model.entries[b]],
        note=note,
    )
