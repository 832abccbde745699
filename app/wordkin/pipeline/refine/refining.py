"""Changes to the dense vectors after the reduction. All work in place."""

import numpy as np

from wordkin.arrays import Array, nonzero_rows, spans, unit
from wordkin.pipeline.corpus.vocabulary import Vocabulary
from wordkin.pipeline.refine import contrast, families, spelling
from wordkin.pipeline.refine.contrast import Neighborhoods
from wordkin.pipeline.runtime.runner import Runner
from wordkin.recipe import Recipe

# Set on wiki-5m and wiki-40m, by the similarity and analogy sets and by WordNet's links.
_WELL_ATTESTED = 200  # the count at which a word's own vector is half trusted
_TYPICAL_DOUBT = 1 / 3  # at which a step has the weight that the recipe gives
CONTRAST_TOKENS = (1e6, 3e7)  # its weight rises from nothing to the whole between these
_LEAST_CONTRAST = 0.005  # less is not worth its search
_ROWS = 2048


def refine(
    runner: Runner,
    vectors: Array,
    vocabulary: Vocabulary,
    recipe: Recipe,
    earlier: Neighborhoods | None,
) -> Neighborhoods | None:
    """Names are left out of families and spelling: Albania is no form of Albanian."""
    refinements = recipe.refinements
    if refinements.center:
        center(vectors)
    if not vocabulary.shows_patterns:
        return None
    common = (1 - vocabulary.name_likeness) * nonzero_rows(vectors)
    doubt = _WELL_ATTESTED / (_WELL_ATTESTED + vocabulary.counts)
    # A common word needs no help, and with it would have only its look-alikes for neighbours.
    need = common * np.sqrt(doubt / _TYPICAL_DOUBT)
    if refinements.families:
        reliability = np.sqrt(1 - doubt) * (common > 0)
        keys = list(map(recipe.language.form_keys, vocabulary.words))
        estimates = families.estimates(vocabulary.words, keys, vectors, reliability)
        blend(vectors, estimates, refinements.families * need)
        del estimates
    if refinements.spelling:
        predicted = spelling.predict(runner, vocabulary.words, vectors)
        normalize(predicted)
        blend(vectors, predicted, refinements.spelling * need)
        del predicted
    # What contrast leaves of a small corpus's vectors is mostly noise.
    evidence = np.interp(np.log10(vocabulary.tokens), np.log10(CONTRAST_TOKENS), [0, 1])
    if (weight := refinements.contrast * float(evidence)) < _LEAST_CONTRAST:
        return None
    share = refinements.contrast_search
    neighborhoods = contrast.find(runner, vectors, vocabulary.counts, earlier, share)
    weights = weight * np.interp(vocabulary.name_likeness, [0, 1], [1, refinements.name_contrast])
    contrast.take_away(runner, vectors, neighborhoods.ids, weights.clip(max=1).astype(np.float32))
    normalize(vectors)
    return neighborhoods


def normalize(vectors: Array) -> None:
    for span in spans(len(vectors), _ROWS):
        vectors[span] = unit(vectors[span])


def center(vectors: Array) -> None:
    """Take the mean from the unit vectors. A zero vector stays zero."""
    normalize(vectors)
    usable = nonzero_rows(vectors)
    mean = (vectors.sum(axis=0, dtype=np.float64) / usable.sum()).astype(np.float32)
    if np.linalg.norm(mean) < 0.999:  # where all point one way, only rounding would be left
        np.subtract(vectors, mean, out=vectors, where=usable[:, None])
        normalize(vectors)


def blend(vectors: Array, others: Array, weights: Array) -> None:
    """`others` is used up."""
    others *= weights.astype(np.float32)[:, None]
    vectors += others
    center(vectors)
