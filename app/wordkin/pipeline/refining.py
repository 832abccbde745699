"""Changes to the dense vectors after the reduction."""

import numpy as np

from wordkin.arrays import Array, spans, unit
from wordkin.pipeline.vocabulary import Vocabulary
from wordkin.pipeline.workshop import Workshop
from wordkin.recipe import Refinements


def refine(shop: Workshop, vectors: Array, vocabulary: Vocabulary, refinements: Refinements) -> None:
    """In place."""
    if refinements.center:
        for span in spans(len(vectors), 8192):
            vectors[span] = unit(vectors[span])
        usable = vectors.any(axis=1)
        np.subtract(vectors, vectors.sum(axis=0) / usable.sum(), vectors, where=usable[:, None])
