"""Searching kept documents."""

import json
import math
from collections import Counter

import pytest

import wordkin
from tests.corpora import themed_text
from wordkin.errors import LimitExceeded, UnknownDocument

THEMED = {f"theme {n}": text for n, text in enumerate(themed_text(40).strip().split("\n\n"))}
FILLER = "Nothing much happened on that day in Zürich 😀. "
DOCUMENTS = {
    **THEMED,
    "42": "The link drops with ERR_CONN_42 at night.",
    "43": "The link drops with ERR_CONN_43 at night.",
    "jobs": "We offer part-time work at the café. Send an e-mail.",
    "parts": "This part takes no time.",
    "virus": "The men went home with COVID-19.",
    "storage": "Our databases are backed up.",
    "news": "Good news from Australia.",
    "hamlet": "To be, or not to be.",
    "long": f"{FILLER * 150}The zeppelin carried marmalade. {FILLER * 150}",
    "scattered": f"{FILLER * 99}A zeppelin. {FILLER * 99} Some marmalade. {FILLER * 99}",
    "marks": "?!",
}


def as_lines(documents):
    return "".join(json.dumps({"id": id, "text": text}) + "\n" for id, text in documents.items())


@pytest.fixture(scope="module")
def keep(build_text):
    def keep(documents, **options):
        options = {"id_field": "id", "keep_documents": True, **options}
        return build_text(as_lines(documents), ".jsonl", **options)

    return keep


@pytest.fixture(scope="module")
def kept(keep):
    return keep(DOCUMENTS, dim=16, min_count=5)


def ids(answer):
    return [hit.id for hit in answer.documents]


@pytest.mark.parametrize(
    ("query", "id", "matched"),
    [
        ("What is err_conn_43?", "43", ["ERR_CONN_43"]),
        ("part time", "jobs", ["part-time"]),
        ("parttime", "jobs", ["part-time"]),
        ("cafe email", "jobs", ["café", "e-mail"]),
        ("covid", "virus", ["COVID"]),
        ("Covid 19", "virus", ["COVID-19"]),
        ("a man goes", "virus", ["men", "went"]),
        ("data base", "storage", ["databases"]),
        ("to be", "hamlet", ["To", "be", "to", "be"]),
        ("marmalade zeppelins", "long", ["zeppelin", "marmalade"]),
    ],
)
def test_a_hit_shows_the_words_that_matched(kept, query, id, matched):
    hit, text = kept.search_documents(query).documents[0], DOCUMENTS[id]
    assert hit.id == id
    assert text[hit.passage.start : hit.passage.end] == hit.passage.text
    assert len(hit.passage.text) <= 600
    assert [text[word.start : word.end] for word in hit.passage.matched] == matched
    assert all(hit.passage.start <= w.start < w.end <= hit.passage.end for w in hit.passage.matched)


@pytest.mark.parametrize("query", ["austria", "new", "E1041", "", "?!"])
def test_a_word_that_no_document_has_finds_nothing(kept, query):
    answer = kept.search_documents(query)
    assert (answer.documents, answer.words) == ([], [])
    assert answer.unknown_words == kept.tokenizer.words(query)
    assert "No document" in answer.reason


def test_a_misspelt_word_finds_the_right_one(kept):
    answer = kept.search_documents("lemonaide")
    assert answer.unknown_words == ["lemonaide"]
    assert {(w.word, w.kind) for w in answer.documents[0].passage.matched} == {
        ("lemonade", "variant")
    }


def test_the_topic_finds_a_document_without_the_word(keep):
    documents = dict(list(THEMED.items())[:11])
    documents["theme 4"] = documents["theme 4"].replace("cat", "dog")
    space = keep(documents, recipe="ppmi", dim="none")
    *with_it, without = space.search_documents("cat").documents
    assert {hit.id for hit in with_it if hit.passage.matched} == {"theme 0", "theme 8"}
    assert (without.id, without.passage.matched) == ("theme 4", [])
    dog, tea = space.rank("cat", ["a hungry dog", "a sweet tea"]).results
    assert dog.topic > 0.1 > tea.topic


def test_k_and_min_score_cut_one_list(kept):
    hits = kept.search_documents("hot tea", 100).documents
    assert 1 >= hits[0].score > hits[-1].score > 0
    assert kept.search_documents("hot tea", 3).documents == hits[:3]
    assert kept.search_documents("hot tea", min_score=hits[3].score).documents == hits[:4]


def test_codes_score_by_bm25_alone(keep):
    documents = {"a": "e1 e1 e2", "b": "e2 e3 e3 e3 e4", "c": "e4 e1", "d": "e5 e4"}
    space = keep(documents, recipe="ppmi", dim="none")
    # Each is all opening, so its words count thrice.
    counts = {id: Counter(text.split() * 3) for id, text in documents.items()}
    idf = {"e1": math.log(1 + 2.5 / 2.5), "e3": math.log(1 + 3.5 / 1.5)}
    expected = {
        id: sum(
            weight * own[word] / (own[word] + 1.5 * (0.25 + 0.75 * own.total() / 9))
            for word, weight in idf.items()
        )
        * (0.4 / sum(idf.values()))
        for id, own in counts.items()
        if id != "d"
    }
    found = {hit.id: hit.score for hit in space.search_documents("e1 e3").documents}
    assert found == pytest.approx(expected, abs=1e-5)


def test_similar_documents(kept):
    assert ids(kept.similar_documents("42"))[0] == "43"
    animals = {f"theme {number}" for number in range(4, 40, 4)}
    assert set(ids(kept.similar_documents(" theme 0", 9))) == animals
    assert "no word" in kept.similar_documents("hamlet").reason
    with pytest.raises(UnknownDocument, match="'jobs'"):
        kept.similar_documents("job")


def test_a_long_query_is_refused(kept):
    with pytest.raises(LimitExceeded, match="200 different words"):
        kept.search_documents(" ".join(map(str, range(201))))


@pytest.mark.parametrize("options", [{"recipe": "lsa", "dim": 2}, {"keep_case": True, "dim": 2}])
def test_any_recipe_will_do_even_for_one_document(keep, options):
    (hit,) = keep({"only": "The Quick fox jumps."}, **options).search_documents("quick").documents
    assert [word.start for word in hit.passage.matched] == [4]


def test_an_update_within_a_budget_is_searched_with_the_rest(tmp_path):
    old, new, models = tmp_path / "old.jsonl", tmp_path / "new.jsonl", tmp_path / "models"
    old.write_text(as_lines({"old": "A zeppelin.", **THEMED}))
    new.write_text(as_lines({"new": "Two zeppelins."}))
    wordkin.build(old, "m", models, dim=8, id_field="id", keep_documents=True, updatable=True)
    updated = wordkin.update("m", new, models, memory="1GB")
    assert ids(updated.search_documents("zeppelins")) == ["new", "old"]


def test_a_prior_finds_stand_ins_for_a_word_that_no_document_has(keep, build_text):
    general = build_text(themed_text(), dim=16).stored.name
    documents = {id: text.replace("cat", "dog") for id, text in list(THEMED.items())[:4]}
    answer = keep(documents, prior=general, dim=16).search_documents("cat")
    assert (ids(answer), answer.unknown_words) == (["theme 0"], ["cat"])
    assert {word.kind for word in answer.documents[0].passage.matched} == {"related"}


def test_a_title_is_searched_and_given(build_text):
    page = "<title>Zeppelins</title><p>The fox jumps over the dog.</p>"
    space = build_text(page, ".html", keep_documents=True, dim=2)
    assert [hit.title for hit in space.search_documents("zeppelin").documents] == ["Zeppelins"]


def test_a_word_of_thousands_of_passages_finds_the_best_and_enough(keep):
    documents = {str(number): f"e1 e2 x{number}" for number in range(2100)}
    space = keep({**documents, "best": "e1 e1 e2"}, recipe="ppmi", dim="none")
    assert ids(space.search_documents("e1", 2))[0] == "best"
    assert len(space.search_documents("e1", 3000).documents) == 2101
