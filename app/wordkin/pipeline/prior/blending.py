"""The arithmetic of joining: two spaces are turned to agree, and each word is a mix of both.

A rotation changes no cosine. So words that rest on the corpus keep the neighbours that they have
without a prior, and words that rest on the prior keep theirs.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from wordkin.arrays import Array, nonzero_rows, spans, top, unit
from wordkin.pipeline.refine.refining import normalize
from wordkin.text import forms

# Set on WordSim-353, MEN and SimLex for 1, 5 and 40 million tokens of Wikipedia, and on the
# PostgreSQL manual's lists. More weight on the corpus helps WordSim-353 and costs SimLex.
_REFERENCE_WORDS = 10_000  # the most frequent; they set the prior's centre and axes
_WHITENING = 0.4  # 1 would give every axis the same variance
_LEAST_VARIANCE = 0.01  # of the mean, so that whitening cannot blow up an empty axis
_FORMS = 1.0  # the weight of a word's inflections, beside 1 for the word
_ORDINARY, _SPECIAL = 0.75, 5.0  # the corpus's weight for such a word, beside 1 for the prior
_HALF_TRUSTED = 30  # occurrences of an ordinary word
_KEYNESS = (3, 15)  # times its general frequency, between which a word becomes special
_SPECIAL_TOKENS = (0.1, 0.3)  # their share of the text: 0.07 in Wikipedia, 0.3 in a manual
_WELL_ATTESTED, _LENIENCE = (30, 200), 5  # there, such counts need this many times less keyness
_RAREST = 1e-7  # the general frequency of a word that the prior does not list
_ENOUGH_TOKENS = (1e4, 1e6)  # trust in the corpus's vectors rises from nothing to full
_LEADING_SHARE, _LEADERS = 0.45, 3000  # the most frequent words with less of the prior than that
_SYNONYM_COSINE, _PULL = 0.45, 1.5  # from this likeness on a leader pulls, and at most so hard
_ROWS = 2048


def whiten(vectors: Array, frequencies: Array, dim: int) -> Array:
    """Unit rows on up to `dim` principal axes, centred and partly whitened (Su et al., 2021)."""
    known = nonzero_rows(vectors)
    common = top(np.where(known, frequencies, -1), min(_REFERENCE_WORDS, int(known.sum())))
    reference = vectors[common].astype(np.float32)
    centre = reference.mean(axis=0) * (len(common) > 1)
    reference -= centre
    variances, axes = np.linalg.eigh(reference.T @ reference)
    variances = variances.clip(_LEAST_VARIANCE * variances.mean() or 1)
    projection = (axes * variances ** (-_WHITENING / 2))[:, ::-1][:, :dim].copy()
    whitened = np.zeros((len(vectors), dim), np.float32)
    for rows in spans(len(vectors), _ROWS):
        projected = unit((vectors[rows] - centre) @ projection)
        whitened[rows, : projection.shape[1]] = projected * known[rows, None]
    return whitened


def pool_inflections(vectors: Array, words: Sequence[str], language: str) -> None:
    """In place. One spelling's vector is noisy, and those of walk, walks and walked less so."""
    lemmas = [frozenset([forms.lemma(word.lower(), language)]) for word in words]
    chance = forms.chance_cosine(vectors)
    heads = forms.group_forms(lemmas, lambda a, b: bool(vectors[a] @ vectors[b] > chance))
    members = csr_array((np.ones(len(heads), np.float32), (heads, np.arange(len(heads)))))
    sums = members @ vectors
    for rows in spans(len(vectors), _ROWS):
        vectors[rows] = unit(vectors[rows] + _FORMS * unit(sums[heads[rows]]))


def corpus_weights(counts: Array, tokens: int, frequencies: Array) -> tuple[Array, Array]:
    """How much each word's own vector counts in the mix, and how much in finding the rotation.

    A word far more frequent here than in general text is used in a sense of the corpus's own
    (keyness, as in Kilgarriff, 2009). It leans on the corpus, and has no say in the rotation.
    """
    keyness = counts / tokens / (frequencies + _RAREST)
    special = _ramp(keyness, _KEYNESS)
    # In a technical text, well-attested words such as tree and page have a sense of their own too.
    technical = np.interp(special @ counts / tokens, _SPECIAL_TOKENS, [0, 1])
    special = _ramp(keyness * _LENIENCE ** (technical * _ramp(counts, _WELL_ATTESTED)), _KEYNESS)
    evidence = counts / (counts + _HALF_TRUSTED)
    maturity = _ramp(tokens, _ENOUGH_TOKENS)
    as_special = evidence + maturity**2 * (_SPECIAL - evidence)
    weights = (1 - special) * _ORDINARY * evidence + special * as_special
    return weights, evidence * (1 - special).clip(0.01)


def _ramp(values: Array | int, bounds: tuple[float, float]) -> Array:
    """From 0 at the lower bound to 1 at the upper, on a logarithmic scale."""
    return np.asarray(np.interp(np.log(values), np.log(bounds), [0, 1]))


def rotation(counted: Array, prior: Array, weights: Array) -> Array:
    """What turns `counted` most nearly into `prior` (orthogonal Procrustes; Schönemann, 1966)."""
    overlap = np.zeros((counted.shape[1], prior.shape[1]))
    for rows in spans(len(counted), _ROWS):
        overlap += (counted[rows].T * weights[rows].astype(np.float32)) @ prior[rows]
    left, _, right = np.linalg.svd(overlap, full_matrices=False)
    return np.asarray(left @ right, np.float32)


def add_contexts(counted: Array, in_context: Array, prior_weight: float) -> None:
    """Average the first rows of `counted` with the encoder's vectors of their uses, in place."""
    own = counted[: len(in_context)]
    normalize(own)
    turn = rotation(in_context, own, np.ones(len(own)))
    own[:] = unit((1 - prior_weight) * own + prior_weight * (in_context @ turn))


def mix(vectors: Array, counted: Array, weights: Array, votes: Array, prior_weight: float) -> Array:
    """Mix the corpus's vectors into the first rows of the prior's, in place.

    Returns the prior's share in every row. If one side has no vector, the other has all.
    """
    normalize(counted)
    prior, shares = vectors[: len(counted)], np.ones(len(vectors), np.float32)
    turn, own = rotation(counted, prior, votes), shares[: len(counted)]
    own[:] = prior_weight / (prior_weight + (1 - prior_weight) * weights)
    own[~nonzero_rows(counted)] = 1
    own[~nonzero_rows(prior)] = 0
    leaders, pulls = _nearest_leaders(vectors, shares)
    for rows in spans(len(counted), _ROWS):
        share = own[rows, None]
        prior[rows] = unit(share * prior[rows] + (1 - share) * (counted[rows] @ turn))
    for rows in spans(len(vectors), _ROWS):
        vectors[rows] = unit(vectors[rows] + pulls[rows, None] * vectors[leaders[rows]])
    return shares


def _nearest_leaders(prior: Array, shares: Array) -> tuple[Array, Array]:
    """A word that leans on the corpus leads its general synonyms, or it would leave them behind.

    In a manual, `erase` must follow `delete`. Returns each word's leader, and how hard that pulls.
    """
    leads = shares < _LEADING_SHARE
    candidates = np.flatnonzero(leads & nonzero_rows(prior))[:_LEADERS]
    leaders, cosines = np.zeros(len(prior), int), np.zeros(len(prior), np.float32)
    theirs = prior[candidates]
    for rows in spans(len(prior) if len(candidates) else 0, _ROWS):
        tile = prior[rows] @ theirs.T
        leaders[rows], cosines[rows] = candidates[tile.argmax(axis=1)], tile.max(axis=1)
    return leaders, np.interp(cosines, [_SYNONYM_COSINE, 1], [0, _PULL]) * ~leads
