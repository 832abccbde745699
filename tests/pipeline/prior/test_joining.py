import shutil

import numpy as np
import pytest
from typer.testing import CliRunner

import wordkin
from tests.corpora import NOUNS, themed_text
from tests.priors import GENERAL, KNOWLEDGE, nearest
from tests.serving import client
from wordkin.cli.main import make_app
from wordkin.errors import InputError

GENERAL_WORDS = [word for words in GENERAL.values() for word in words]
SENTENCE = "She fed the lion in the rain and drank tea."
QUESTIONS = {
    "/similar": {"word": "lion"},
    "/similar?sparse": {"word": "lion", "space": "sparse"},
    "/similar?js": {"word": "cat", "space": "sparse", "metric": "js"},
    "/similar?kl": {"word": "lion", "space": "sparse", "metric": "kl"},
    "/similar?manhattan": {"word": "cat", "space": "sparse", "metric": "manhattan"},
    "/similarity": {"a": "lion", "b": "cat", "space": "sparse"},
    "/analogy": {"a": "cat", "b": "lion", "c": "bus"},
    "/vector": {"word": "lion", "space": "sparse"},
    "/words": {"prefix": "l"},
    "/pmi": {"word": "lion", "context": "rain", "add_k": 1},
    "/collocates": {"word": "lion", "side": "left"},
    "/collocations": {},
    "/explain": {"a": "lion", "b": "cat"},
    "/senses": {"word": "lion"},
    "/senses?cat": {"word": "cat"},
}
BODIES = {
    "/infer": {"word": "wug", "sentences": [SENTENCE.replace("the rain", "lion wug rain")]},
    "/disambiguate": {"word": "tea", "text": SENTENCE},
    "/cluster": {"words": ["lion", "cat", "rain", "snow"]},
    "/compare": {"a": SENTENCE, "b": "He fed a tiger in the snow."},
    "/rank": {"query": "lion", "passages": [SENTENCE, "A tram."]},
    "/expand": {"query": "lion tea"},
    "/reuse": {"text": SENTENCE, "sources": [SENTENCE]},
    "/v1/embeddings": {"input": SENTENCE},
}


@pytest.fixture(scope="module")
def joined(corpus, prior_models):
    options = {"prior": "known", "dim": 16, "phrases": False, "updatable": True}
    return wordkin.build(corpus, "joined", prior_models, **options)


@pytest.fixture(scope="module")
def alone(prior_models):
    return wordkin.build(None, "alone", prior_models, prior="known")


def run(*arguments):
    done = CliRunner().invoke(make_app(), list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0
    return done.output


def test_general_words_follow_the_corpus_s_with_count_0_and_fitting_neighbours(joined, space):
    assert joined.entries == space.entries + GENERAL_WORDS
    assert joined.vector("lion").count == 0
    assert set(nearest(joined, "lion", 5)) <= set(KNOWLEDGE["animals"])
    assert set(nearest(joined, "rain")) == {"snow", "wind", "storm"}
    assert set(nearest(joined, "furry")) == {"wild", "tame", "hungry"}  # the prior lacks these
    assert joined.probabilities.min() > 0 and joined.probabilities.sum() == pytest.approx(1)


def test_the_manifest_records_the_prior(joined, prior_models):
    record, known = joined.manifest.prior, wordkin.load("known", prior_models).stored
    assert (record.name, record.revision, record.weight) == ("known", known.version, 0.5)
    assert known.version in run("inspect", "joined", "--models", prior_models)


def test_counts_stay_counts(joined, space):
    judged = {"model": True, "neighbors": {"__all__": {"relation", "confidence", "opposite"}}}
    for ask in (
        lambda model: model.pmi("cat", "fed"),
        lambda model: model.pmi("cat", "fed", alpha=0.75, add_k=2),
        lambda model: model.pmi("the", "wild", scope="adjacent", add_k=2),
        lambda model: model.collocates("cat", side="left"),
        lambda model: model.collocations(),
        lambda model: model.similar("cat", space="sparse"),
        lambda model: model.similar("cat", space="sparse", metric="euclidean"),
    ):
        with_prior, without = (ask(model).model_dump(exclude=judged) for model in (joined, space))
        assert with_prior == without
    assert (joined.pmi("lion", "cat").count, joined.collocates("lion").collocates) == (0, [])


def test_the_weight_decides_between_the_corpus_s_meaning_and_the_prior_s(tmp_path, prior_models):
    path = tmp_path / "text.txt"
    path.write_text(themed_text().replace("tractor", "tiger"))  # here a tiger is a vehicle
    for weight, theme in [(0.1, "vehicles"), (0.9, "animals")]:
        options = {"prior": "known", "prior_weight": weight, "dim": 16, "phrases": False}
        space = wordkin.build(path, "weighed", prior_models, **options)
        assert set(nearest(space, "tiger", forms="all")) <= set(KNOWLEDGE[theme])


@pytest.mark.parametrize("name", ["joined", "alone"])
def test_every_route_answers_or_says_why_not(joined, alone, prior_models, name):
    with client(prior_models, default_model=name) as http:
        answers = {path: http.get(path.split("?")[0], params=p) for path, p in QUESTIONS.items()}
        answers |= {path: http.post(path, json={"model": name} | b) for path, b in BODIES.items()}
        answers["/models"] = http.get(f"/models/{name}")
    for path, answer in answers.items():
        if answer.status_code != 200:
            assert name == "alone" and path not in ("/similar", *BODIES), (path, answer.text)
            assert answer.status_code == 422 and "no corpus" in answer.json()["detail"], path


def test_a_model_of_no_corpus_is_exported_and_serves_as_a_prior(alone, prior_models, tmp_path):
    assert alone.manifest.corpus is None and alone.manifest.dim == 24
    run("export", "alone", "--models", prior_models, "--output", tmp_path / "out.txt")
    assert len((tmp_path / "out.txt").read_text().splitlines()) == 1 + len(alone.entries)
    options = {"prior": alone.stored.folder, "drop_pattern": "^h", "max_vocab": 10}
    again = wordkin.build(None, "again", tmp_path, **options)
    assert again.entries == [word for word in alone.entries[:10] if word != "horse"]


def test_an_update_keeps_the_prior_and_the_space(joined, prior_models, tmp_path):
    models, more = tmp_path / "models", tmp_path / "more.txt"
    shutil.copytree(prior_models, models)
    shutil.copytree(prior_models.with_name("models.shards"), tmp_path / "models.shards")
    more.write_text(themed_text(40, seed=1).replace("wolf", "lion"))
    updated = wordkin.update("joined", more, models)
    assert updated.vector("lion").count > 0 and updated.vector("zebra").count == 0
    assert updated.manifest.space_id == joined.manifest.space_id
    for word in ("cat", "lion", "rain"):
        assert np.dot(updated.vector(word).vector, joined.vector(word).vector) > 0.8
    shutil.rmtree(models / "known")
    with pytest.raises(InputError, match="no prior 'known'"):
        wordkin.update("joined", more, models)


def test_a_budget_and_a_cluster_change_nothing(joined, corpus, prior_models):
    from distributed import LocalCluster

    options = {"prior": "known", "dim": 16, "phrases": False, "memory": "1GB"}
    with LocalCluster(n_workers=1, processes=False, protocol="tcp", dashboard_address=None) as dask:
        other = wordkin.build(
            corpus, "far", prior_models, scheduler=dask.scheduler_address, **options
        )
    np.testing.assert_allclose(other.dense.unit, joined.dense.unit, atol=1e-3)


def test_a_document_model_searches_as_it_would_without(corpus, prior_models):
    found = [
        wordkin.build(corpus, "lsa", prior_models, recipe="lsa", dim=8, prior=prior)
        .search_documents("a wild lion")
        .model_dump()["documents"]
        for prior in (None, "known")
    ]
    assert found[0] == found[1] != []


def test_a_small_corpus_ends_with_a_hint_unless_it_has_a_prior(corpus, prior_models):
    command = ["build", corpus, "--name", "hinted", "--models", prior_models, "--dim", "8"]
    assert "--prior general" in run(*command).splitlines()[-1]
    assert "--prior" not in run(*command, "--prior", "known")


def test_explain_says_where_likeness_rests_on_the_prior(joined, space):
    assert "prior" not in space.explain("cat", "dog").model_dump()
    counted, general = joined.explain("furry", "wild").prior, joined.explain("lion", "cat").prior
    assert (counted.share_a, counted.share_b, general.share_a) == (0, 0, 1)
    assert 0 < general.share_b < 1 and "'lion'" in general.note and "known" in general.note
    assert general.score == joined.similarity("lion", "cat").score


def test_a_list_can_be_kept_to_the_corpus_s_words(joined):
    assert set(GENERAL["animals"]) & set(nearest(joined, "lion", 10))
    assert set(nearest(joined, "lion", 8, corpus_only=True)) == set(NOUNS["animals"])
    assert joined.words(corpus_only=True).total == len(joined.entries) - len(GENERAL_WORDS)
    assert [entry.word for entry in joined.words("li", corpus_only=True).words] == []
    answers = joined.analogy("cat", "lion", "bus", 30, corpus_only=True).answers
    assert len(answers) == 30 and not {answer.word for answer in answers} & set(GENERAL_WORDS)


def test_a_stored_list_is_the_start_of_a_searched_one(joined):
    for word in joined.entries:
        assert nearest(joined, word, 10) == nearest(joined, word, 70)[:10]
