"""Keyness: how much more a corpus uses a word or term than general language does."""

import numpy as np

from wordkin.arrays import Array
from wordkin.pipeline.corpus.vocabulary import Vocabulary
from wordkin.pipeline.terms.general import general_shares
from wordkin.text.language import Language

_MILLION = 1e6


def key_terms(
    vocabulary: Vocabulary, prose_counts: Array, language: Language
) -> tuple[Array, Array]:
    """The ids of the key words and terms, best first, and their scores."""
    is_term = vocabulary.is_term
    here = prose_counts * _MILLION / max(prose_counts[~is_term].sum(), 1)
    there = _MILLION * general_shares(vocabulary.words, language.code)
    ratios = np.log2((here + 1) / (there + 1))
    for term in vocabulary.terms.tolist():
        words = [w for w in vocabulary.words[term].split() if not language.is_function_word(w)]
        ratios[term] = np.mean(
            [ratios[vocabulary.ids[w]] for w in words if w in vocabulary.ids] or 0
        )
    scores = np.log2(here + 1) + ratios / 2
    ids = np.flatnonzero((ratios > 0) & ~vocabulary.is_identifier).astype(np.int32)
    ids = ids[np.argsort(-scores[ids], kind="stable")]
    return ids, scores[ids].astype(np.float32)
