"""Changes to the dense vectors after the reduction. All work in place."""

from functools import partial

import numpy as np
from scipy.sparse import csr_array

from wordkin.arrays import Array, spans, unit
from wordkin.pipeline import families, spelling
from wordkin.pipeline.neighbors import NeighborTable
from wordkin.pipeline.vocabulary import Vocabulary
from wordkin.pipeline.workshop import Workshop
from wordkin.recipe import Refinements

_WELL_ATTESTED = 200  # the count at which a word's own vector is half trusted
_CONTRAST_AMONG = 30_000  # the most frequent words
_CONTRAST_TOKENS = (1e6, 3e7)  # its weight rises from nothing to the whole between these
_NEIGHBORHOOD = 100
_ROWS = 2048


def refine(
    shop: Workshop, vectors: Array, vocabulary: Vocabulary, refinements: Refinements
) -> None:
    """Names are left out of families and spelling: Albania is no form of Albanian."""
    if refinements.center:
        center(vectors)
    if not vocabulary.shows_patterns:
        return
    common = (1 - vocabulary.name_likeness) * _usable(vectors)
    doubt = _WELL_ATTESTED / (_WELL_ATTESTED + vocabulary.counts)
    if refinements.families:
        reliability = np.sqrt(1 - doubt) * (common > 0)
        estimates = families.estimates(vocabulary.words, vectors, reliability)
        blend(vectors, estimates, refinements.families * common * doubt**0.1)
        del estimates
    if refinements.spelling:
        predicted = spelling.predict(shop, vocabulary.words, vectors)
        normalize(predicted)
        blend(vectors, predicted, refinements.spelling * common * doubt**0.25)
        del predicted
    # What contrast leaves of a small corpus's vectors is mostly noise.
    evidence = np.interp(np.log10(vocabulary.tokens), np.log10(_CONTRAST_TOKENS), [0, 1])
    if weight := refinements.contrast * float(evidence):
        contrast(shop, vectors, weight)


def normalize(vectors: Array) -> None:
    for span in spans(len(vectors), _ROWS):
        vectors[span] = unit(vectors[span])


def center(vectors: Array) -> None:
    """Take the mean from the unit vectors. A zero vector stays zero."""
    normalize(vectors)
    usable = _usable(vectors)
    mean = (vectors.sum(axis=0, dtype=np.float64) / usable.sum()).astype(np.float32)
    if np.linalg.norm(mean) < 0.999:  # where all point one way, only rounding would be left
        np.subtract(vectors, mean, out=vectors, where=usable[:, None])
        normalize(vectors)


def blend(vectors: Array, others: Array, weights: Array) -> None:
    """`others` is used up."""
    others *= weights.astype(np.float32)[:, None]
    vectors += others
    center(vectors)


def _usable(vectors: Array) -> Array:
    return np.asarray(vectors.any(axis=1))


def contrast(shop: Workshop, vectors: Array, weight: float) -> None:
    """Take away part of what a word shares with its whole neighbourhood, which is mostly topic."""
    frequent = vectors[:_CONTRAST_AMONG].copy()
    table = NeighborTable(vectors, _usable(vectors), _NEIGHBORHOOD)
    task = partial(_take_neighborhoods, table, frequent, weight)
    shop.run(task, list(spans(len(vectors), _ROWS // 2)), local=True)
    normalize(vectors)


def _take_neighborhoods(table: NeighborTable, frequent: Array, weight: float, rows: slice) -> None:
    words, vectors = np.arange(rows.start, rows.stop), table.vectors[rows]
    for columns in spans(len(frequent), _ROWS):
        table.offer(vectors @ frequent[columns].T, words, np.arange(columns.start, columns.stop))
    found = table.ids[rows] >= 0
    cells = (np.ones(found.sum(), np.float32), (np.nonzero(found)[0], table.ids[rows][found]))
    vectors -= weight / found.shape[1] * (csr_array(cells, (len(words), len(frequent))) @ frequent)
