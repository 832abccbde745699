"""BM25 (Robertson and Zaragoza 2009), with Lucene's inverse document frequency."""

import numpy as np

from wordkin.arrays import Array
from wordkin.formulas.association import Numbers

K1 = 1.5  # repeats at which a word has half its effect
B = 0.5  # how far a longer text needs more of them; passages vary less than documents do


def bm25_idf(holding: Numbers, texts: int) -> Array:
    """For a word that so many of all the texts hold. Always positive."""
    return np.asarray(np.log1p((texts - holding + 0.5) / (holding + 0.5)))


def saturation(counts: Array, relative_lengths: Array) -> Array:
    """From 0 towards 1 as a word repeats. A text of the mean length has relative length 1."""
    return np.asarray(counts / (counts + K1 * (1 - B + B * relative_lengths)))


def log_tfidf(counts: Array, idf: Array) -> Array:
    """A word's weight in a text's vector (Salton and Buckley 1988)."""
    return np.asarray(np.log1p(counts, dtype=np.float32) * idf, np.float32)
