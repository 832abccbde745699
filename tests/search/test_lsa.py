import json

import numpy as np
import pytest
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from tests.corpora import zipf_text
from tests.query.worked import stored
from wordkin import Unanswerable, UnknownDocument

PLAYS = {
    "As You Like It": {"battle": 1, "soldier": 2, "fool": 37, "clown": 6},
    "Twelfth Night": {"battle": 1, "soldier": 2, "fool": 58, "clown": 117},
    "Julius Caesar": {"battle": 8, "soldier": 12, "fool": 1},
    "Henry V": {"battle": 15, "soldier": 36, "fool": 5},
}
PLAY_TEXTS = {play: "".join(f"{w} " * n for w, n in row.items()) for play, row in PLAYS.items()}


def lsa(build_text, texts, **options):
    lines = "".join(json.dumps({"id": id, "text": text}) + "\n" for id, text in texts.items())
    return build_text(lines, ".jsonl", recipe="lsa", id_field="id", **options)


def hits(answer):
    return {hit.id: hit.score for hit in answer.documents}


@pytest.fixture(scope="module")
def plays(build_text):
    return lsa(build_text, PLAY_TEXTS, weighting="count", dim="none")


@pytest.fixture(scope="module")
def texts():
    blocks = zipf_text(lines=300, words=200, topics=6).strip().split("\n\n")
    return {f"doc {number}": block.replace("\n", " ") for number, block in enumerate(blocks)}


def test_the_plays(plays):
    words = [("battle", "soldier"), ("fool", "clown"), ("battle", "clown")]
    cosines = [plays.similarity(*pair).score for pair in words]
    cosines += [hits(plays.similar_documents("Henry V"))["Julius Caesar"]]
    cosines += [hits(plays.similar_documents("Twelfth Night"))["As You Like It"]]
    assert cosines == pytest.approx([0.9859, 0.8671, 0.0615, 0.9799, 0.5817], abs=5e-5)


def test_pmi_with_documents(plays):
    cell = plays.pmi("battle", "Henry V")
    assert (cell.count, cell.word_count, cell.context_count, cell.total) == (15, 25, 56, 301)
    both = plays.pmi("clown", "fool", scope="document")
    assert (both.count, both.word_count, both.context_count, both.total) == (2, 2, 4, 4)


def test_log_entropy(build_text):
    counts = np.array([row["battle"] for row in PLAYS.values()])
    shares = counts / counts.sum()
    weights = np.log(1 + counts) * (1 + shares @ np.log(shares) / np.log(4))
    row = stored(lsa(build_text, PLAY_TEXTS, dim="none"), "battle")
    assert row == pytest.approx(dict(zip(PLAYS, weights, strict=True)))


@pytest.mark.parametrize("dim", ["none", 6])
def test_lsa_agrees_with_scikit_learn(build_text, texts, dim):
    space = lsa(build_text, texts, weighting="tfidf", dim=dim)
    query = " ".join(texts["doc 3"].split()[:30])
    tfidf = TfidfVectorizer()
    documents, asked = tfidf.fit_transform(texts.values()), tfidf.transform([query])
    word = query.split()[0]
    column = documents[:, tfidf.vocabulary_[word]].toarray().ravel()
    assert [stored(space, word).get(id, 0) for id in texts] == pytest.approx(column, abs=1e-6)
    if dim != "none":
        svd = TruncatedSVD(dim, algorithm="arpack", random_state=0)
        documents, asked = svd.fit_transform(documents), svd.transform(asked)
    expected = dict(zip(texts, cosine_similarity(asked, documents)[0], strict=True))
    found = hits(space.search_documents(query.upper(), 100))
    assert found == pytest.approx(expected, abs=1e-4)
    assert list(found.values()) == sorted(found.values(), reverse=True)
    expected = dict(zip(texts, cosine_similarity(documents)[5], strict=True))
    del expected["doc 5"]
    assert hits(space.similar_documents("doc 5", 100)) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    "options",
    [
        {"weighting": "binary"},
        {"weighting": "probability"},
        {"weighting": "log-entropy", "dim": 5},
        {"weighting": "pmi", "add_k": 1},
        {"weighting": "ppmi", "shift": 2},
        {"weighting": "log-ratio"},
        {"weighting": "coals"},
    ],
)
def test_a_query_is_weighed_as_a_document_is(build_text, texts, options):
    space = lsa(build_text, texts, **{"dim": "none", **options})
    expected = {"doc 7": 1, **hits(space.similar_documents("doc 7", 100))}
    assert hits(space.search_documents(texts["doc 7"], 100)) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("dim", ["none", 2])
def test_a_document_without_weight_is_never_found(build_text, dim):
    space = lsa(build_text, {**PLAY_TEXTS, "blank": "alas"}, min_count=2, dim=dim)
    assert hits(space.search_documents("fool")).keys() == PLAYS.keys()
    answer = space.similar_documents("blank")
    assert answer.documents == []
    assert "weight" in answer.reason


def test_unknown_words_and_ids(plays, space):
    answer = plays.search_documents("Soldier, zebra!", min_score=0.5)
    assert (answer.words, answer.unknown_words) == (["soldier"], ["zebra"])
    assert list(hits(answer)) == ["Henry V", "Julius Caesar"]
    nothing = plays.search_documents("zebra")
    assert nothing.documents == []
    assert "No word" in nothing.reason
    with pytest.raises(UnknownDocument, match="'Henry V'"):
        plays.similar_documents("Henry IV")
    with pytest.raises(Unanswerable, match="--recipe lsa"):
        space.search_documents("cat")
