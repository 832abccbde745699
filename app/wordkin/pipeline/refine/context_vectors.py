"""Adding to each word's vector the one that it has as a context (Pennington et al. 2014)."""

from wordkin.arrays import Array
from wordkin.pipeline.corpus.vocabulary import Vocabulary
from wordkin.pipeline.refine.refining import blend, center
from wordkin.recipe import Refinements


def add(
    vectors: Array, as_contexts: Array, vocabulary: Vocabulary, refinements: Refinements
) -> None:
    """In place, and `as_contexts` is used up. Names are left as they are."""
    center(vectors)
    center(as_contexts)
    blend(vectors, as_contexts, refinements.context_vectors * (1 - vocabulary.name_likeness))
