import itertools

import numpy as np
import pytest
from gensim.models import KeyedVectors

from tests.corpora import zipf_text
from wordkin.arrays import unit
from wordkin.evaluate import analogies
from wordkin.evaluate.analogies import score_analogies
from wordkin.evaluate.questions import Question
from wordkin.evaluate.sets import AnalogySet, read_set
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.words.analogy import analogy

RELATIONS = ("capitals", "family", "gram1-plural")


@pytest.fixture(scope="module")
def planted(model_of, tmp_path_factory):
    """Each relation is one offset plus noise, so that some questions fail."""
    chance, vectors, lines = np.random.default_rng(0), {}, []
    for relation in RELATIONS:
        offset, pairs = (
            chance.normal(size=12),
            [(f"{relation}{n}", f"{relation}{n}s") for n in range(8)],
        )
        for left, right in pairs:
            vectors[left] = chance.normal(size=12)
            vectors[right] = vectors[left] + offset + chance.normal(size=12) * 0.8
        lines += [
            f": {relation}",
            *(" ".join(p + q).title() for p, q in itertools.permutations(pairs, 2)),
        ]
    path = tmp_path_factory.mktemp("planted") / "questions.txt"
    path.write_text("\n".join(lines))
    oracle, words = KeyedVectors(12), chance.permutation(list(vectors)).tolist()
    oracle.add_vectors(words, [vectors[word] for word in words])
    return model_of(words, oracle.vectors), oracle, path


@pytest.mark.parametrize("candidates", [40, 30_000])
@pytest.mark.parametrize("table_cells", [1, 10**6])
def test_add_agrees_with_gensim(planted, monkeypatch, candidates, table_cells):
    monkeypatch.setattr(analogies, "TABLE_CELLS", table_cells)
    model, oracle, path = planted
    accuracy, sections = oracle.evaluate_word_analogies(path, restrict_vocab=candidates)
    found = score_analogies(model, read_set(path), candidates)
    expected = [(len(s["correct"]), len(s["correct"]) + len(s["incorrect"])) for s in sections]
    assert [(t.add_correct, t.scored) for t in [*found.sections.values(), found.total]] == expected
    assert 0.1 < found.total.add == pytest.approx(accuracy) != 1
    assert found.syntactic == found.sections["gram1-plural"]
    assert found.semantic.add_correct == expected[0][0] + expected[1][0]
    assert found.total.coverage == expected[-1][1] / (3 * 56)


def test_mul_agrees_with_its_formula(planted):
    model, oracle, path = planted
    shifted = (unit(oracle.vectors) @ unit(oracle.vectors).T + 1) / 2
    correct, test = 0, read_set(path)
    for question in itertools.chain(*test.sections.values()):
        a, b, c, d = (oracle.key_to_index[word.lower()] for word in question[:4])
        scores = shifted[b] * shifted[c] / (shifted[a] + 0.001)
        scores[[a, b, c]] = -1
        correct += scores.argmax() == d
    total = score_analogies(model, test).total
    assert total.mul_correct == correct != total.add_correct


@pytest.mark.parametrize(
    "options", [{"dim": 8}, {"dim": "none"}, {"dim": "none", "weighting": "pmi"}]
)
@pytest.mark.parametrize("method", ["add", "mul"])
def test_the_served_answer_is_the_one_that_counts(build_text, options, method):
    model = LoadedModel(build_text(zipf_text(200, 150, 6), **options).stored)
    asked = [model.entries[start : start + 3] for start in range(0, 90, 3)]
    answers = [analogy(model, *words, k=2, method=method).answers for words in asked]
    sections = {
        str(rank): [Question(*q, found[rank].word) for q, found in zip(asked, answers, strict=True)]
        for rank in (0, 1)
    }
    found = score_analogies(model, AnalogySet("set", sections))
    assert [getattr(tally, method) for tally in found.sections.values()] == [1, 0]


def test_case_variants_of_the_inputs_and_zero_vectors_are_never_answers(model_of):
    words = ["man", "woman", "king", "King", "nothing", "Queen", "queen"]
    vectors = [[1, 0, 0], [1, 0.1, 0], [0, 0, 1], [0, 0.1, 1], [0, 0, 0], [0, 1, -1], [0, 1, -0.9]]
    questions = [Question("man", "woman", "king", d) for d in ("Queen", "nothing", "absent")]
    total = score_analogies(model_of(words, vectors), AnalogySet("set", {"s": questions})).total
    assert (total.questions, total.scored, total.add, total.mul) == (3, 1, 1, 1)


def test_terms_take_no_words_place_among_the_candidates(build_text):
    text = "She ate ice cream today.\nHe sold ice cream there.\n" * 300 + zipf_text(200, 150, 6)
    plain, with_terms = (build_text(text, phrases=phrases) for phrases in (False, True))
    assert with_terms.ids["ice cream"] < 40
    last, beyond = plain.entries[39:41]
    test = AnalogySet("set", {"s": [Question(*plain.entries[:3], d) for d in (last, beyond)]})
    assert [score_analogies(one, test, 40).total.scored for one in (plain, with_terms)] == [1, 1]
