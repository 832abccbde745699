"""The real encoders, against another export of the same weights and sentence-transformers."""

import numpy as np
import pytest

from tests.encoders import require_hub
from wordkin.encoder.encoders import CrossEncoder, Encoder
from wordkin.encoder.pretrained import fetch, general
from wordkin.errors import InputError

TEXTS = [
    "The cat sat on the mat.",
    "Can I get my money back?",
    "autovacuum",
    "ice cream",
    "hot tea",
]
REFUNDS = "Refunds are paid within 14 days of your request."


@pytest.fixture(scope="module")
def files():
    require_hub()
    return fetch(general("en").passages)


@pytest.fixture(scope="module")
def reranker():
    require_hub()
    return CrossEncoder(fetch(general("en").reranker, "reranker"))


def test_quantised_weights_give_the_vectors_of_the_published_graph(files):
    require_hub("Xenova/all-MiniLM-L6-v2")
    exact = Encoder(fetch("Xenova/all-MiniLM-L6-v2")).encode(TEXTS)
    assert (Encoder.load(files).encode(TEXTS) * exact).sum(axis=1).min() > 0.99


def test_a_vector_does_not_depend_on_its_batch(files):
    encoder = Encoder.load(files)
    alone = [encoder.encode([text])[0] for text in TEXTS]
    np.testing.assert_allclose(encoder.encode(TEXTS, threads=2), alone, atol=1e-6)
    assert Encoder.load(files) is encoder


def test_a_special_token_in_a_text_is_text(files):
    (read,) = Encoder.load(files).token_states(["a [SEP]"])
    assert read.offsets.tolist() == [[0, 1], [2, 3], [3, 6], [6, 7]]


def test_the_reranker_gives_the_logits_of_sentence_transformers(reranker):
    scores = reranker.score("how to get a refund", [*TEXTS[:2], "", REFUNDS])
    assert scores == pytest.approx([-11.22, -10.84, -9.77, 1.90], abs=0.2)


def test_the_reranker_reads_to_the_end_of_a_long_passage(reranker):
    filler = "The tide came in over the sand. " * 70
    without, within = reranker.score("how to get a refund", [filler, filler + REFUNDS])
    assert within > without + 2


def test_an_encoder_is_no_reranker():
    require_hub()
    with pytest.raises(InputError, match="cannot be run as a text reranker: it lacks"):
        fetch(general("en").passages, "reranker")
