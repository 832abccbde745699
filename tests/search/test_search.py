"""Searching kept documents."""

import json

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
        ("part time work", "jobs", ["part-time", "work"]),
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


@pytest.mark.parametrize("query", ["austria", "new thing", "E1041", "", "?!"])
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


def test_topics_know_which_words_go_together(keep):
    space = keep(dict(list(THEMED.items())[:11]), recipe="ppmi", dim="none")
    dog, tea = space.rank("cat", ["a hungry dog", "a sweet tea"]).results
    assert dog.topic > 0.1 > tea.topic


def test_k_and_min_score_cut_one_list(kept):
    hits = kept.search_documents("hot tea", 100).documents
    assert 1 >= hits[0].score > hits[-1].score > 0
    assert kept.search_documents("hot tea", 3).documents == hits[:3]
    assert kept.search_documents("hot tea", min_score=hits[3].score).documents == hits[:4]


def test_search_and_rank_give_one_score(keep):
    space = keep(THEMED, dim="none", recipe="ppmi")
    hits = space.search_documents("furry cat").documents
    ranked = space.rank("furry cat", [THEMED[hit.id] for hit in hits]).results
    by_index = [result.score for result in sorted(ranked, key=lambda result: result.index)]
    assert [hit.score for hit in hits] == pytest.approx(by_index, abs=1e-3)
    assert sum(filter(None, hits[0].shares.model_dump().values())) == pytest.approx(
        hits[0].score, abs=1e-5
    )


def test_similar_documents(kept):
    assert ids(kept.similar_documents("42"))[0] == "43"
    animals = {f"theme {number}" for number in range(4, 40, 4)}
    assert set(ids(kept.similar_documents(" theme 0", 9))) == animals
    assert "no word" in kept.similar_documents("hamlet").reason
    with pytest.raises(UnknownDocument, match="'jobs'"):
        kept.similar_documents("job")


def test_a_query_may_be_a_pasted_page_and_no_more(kept):
    pasted = " ".join(map(str, range(100, 1500)))
    assert ids(kept.search_documents(f"{pasted} zeppelin marmalade"))[0] == "long"
    with pytest.raises(LimitExceeded, match="10,000 characters"):
        kept.search_documents(pasted * 2)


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


@pytest.fixture(scope="module")
def crowded(build_text):
    """Far more passages have "cat" than the first pool holds."""
    lines = [line for line in themed_text(200).splitlines() if line]
    records = (
        {"id": f"{n % 2}/{n}", "text": f"{line} {'cat ' * (1 + n % 3)}", "team": n % 50}
        for n, line in enumerate(lines[:400])
    )
    text = "".join(json.dumps(record) + "\n" for record in records)
    return build_text(text, ".jsonl", id_field="id", keep_documents=True, dim=8)


def test_pages_are_parts_of_one_list(crowded):
    whole = crowded.search_documents("furry cat", 1000).documents
    assert len({hit.id for hit in whole}) == len(whole) == 400
    assert [hit.score for hit in whole] == sorted((hit.score for hit in whole), reverse=True)
    for offset, k in [(0, 1), (0, 10), (10, 10), (11, 2), (40, 20), (190, 5), (395, 10), (400, 5)]:
        page = crowded.search_documents("furry cat", k, offset=offset).documents
        assert page == whole[offset : offset + k]


def test_a_filter_applies_before_the_cut(crowded):
    hits = crowded.search_documents("cat", 8, filter={"team": 7}).documents
    assert [hit.metadata for hit in hits] == [{"team": 7}] * 8
    alike = crowded.similar_documents("1/7", 20, filter={"team": [7, 8], "id": {"prefix": "1/"}})
    assert sorted(ids(alike)) == sorted(f"1/{n}" for n in range(57, 400, 50))


def test_a_new_word_is_found_at_once_and_a_deleted_one_is_unknown(keep):
    space = keep(THEMED, dim=8)
    space.put_documents([{"id": "new", "text": "A zeppelin."}, {"id": "other", "text": "Tea."}])
    assert ids(space.search_documents("zeppelins")) == ["new"]
    space.delete_document("new")
    answer = space.search_documents("zeppelins")
    assert (answer.documents, answer.unknown_words) == ([], ["zeppelins"])
