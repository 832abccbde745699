"""An encoder's and a cross-encoder's figures, on scales that do not depend on the model."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from wordkin.arrays import Array
from wordkin.encoder.encoders import CrossEncoder, Encoder
from wordkin.query.core.loaded_model import LoadedModel

# No two share a subject. Their mean cosine is near 0 for some encoders, and 0.7 for others.
_UNRELATED = [
    "How long does an apple pie bake?",
    "The striker scored twice before half time.",
    "Interest on the loan is paid each quarter.",
    "A compiler turns source code into instructions.",
    "Glaciers carved these valleys long ago.",
    "Who wrote the music for that opera?",
]
_THREADS = 2  # for one request; more would take the cores of others
_LOGIT_SCALE = 4  # flattens the sigmoid, so that sure answers still differ


def encoder_of(model: LoadedModel, wanted: bool) -> Encoder | None:
    return model.encoder if wanted else None


def above_chance(encoder: Encoder, cosines: Array) -> Array:
    """0 for texts on unrelated subjects, and 1 for the same text."""
    chance = _chance(encoder)
    return np.asarray(((cosines.astype(np.float64) - chance) / (1 - chance)).clip(0, 1))


def encoder_figures(encoder: Encoder, query: str, texts: Sequence[str]) -> Array:
    vectors = encoder.encode(texts, "passage", _THREADS) * encoder.encode([query], "query")
    return above_chance(encoder, vectors.sum(axis=1)) * [bool(text.strip()) for text in texts]


def reranker_figures(reranker: CrossEncoder, query: str, texts: Sequence[str]) -> Array:
    logits = reranker.score(query, texts, _THREADS).astype(np.float64)
    return np.asarray(expit(logits / _LOGIT_SCALE) * [bool(text.strip()) for text in texts])


_chances: dict[str, float] = {}


def _chance(encoder: Encoder) -> float:
    if encoder.id not in _chances:
        cosines = encoder.encode(_UNRELATED, "query") @ encoder.encode(_UNRELATED, "passage").T
        mean = cosines[~np.eye(len(cosines), dtype=bool)].mean()
        _chances[encoder.id] = float(mean.clip(0, 0.9))
    return _chances[encoder.id]
