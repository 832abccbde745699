"""Multi-word terms, against counts made with regular expressions and plain loops."""

import json
import random
import re
import subprocess
from collections import Counter

import pytest

import wordkin
from tests.pipeline.oracles import cells, checksums
from tests.serving import WORDKIN, server
from wordkin.pipeline.corpus import reading
from wordkin.pipeline.terms import ngrams

TERMS = {  # each name, and the pattern of its forms
    "foreign key": r"foreign keys?",
    "foreign key constraint": r"foreign keys? constraints?",
    "write-ahead log": r"write[- ]ahead logs?",
    "angle of attack": r"angles? of attack",
    "new york": r"new york",
}
NOUNS = [
    *("foreign key", "foreign key", "foreign keys", "foreign key constraint", "New York"),
    *("write-ahead log", "write-ahead log", "write ahead logs", "WAL", "angle of attack"),
    *("key", "log", "tuple", "tuples", "schema", "house"),
]
VERBS = "holds needs checks moves"
OPTIONS = {"dim": 12, "min_count": 5, "document": "block"}


def paragraphs(count, seed=0):
    chance = random.Random(seed)
    return [
        f"The {chance.choice(NOUNS)} {chance.choice(VERBS.split())} a {chance.choice(NOUNS)} "
        f"in the {chance.choice(NOUNS)}."
        for _ in range(count)
    ]


LINES = [*paragraphs(300), "It has a write-ahead log (WAL).", "That is foreign. Key words differ."]
DOCUMENTS = ["\n".join(LINES[start : start + 10]) for start in range(0, len(LINES), 10)]
TEXT = "\n\n".join(DOCUMENTS) + "\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("terms")
    (folder / "text.txt").write_text(TEXT)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reading, "SHARD_BYTES", 4000)  # so that documents span shards
        wordkin.build(folder / "text.txt", "terms", folder / "models", **OPTIONS)
    return folder


@pytest.fixture(scope="module")
def space(folder):
    return wordkin.load("terms", folder / "models")


@pytest.fixture(scope="module")
def plain(build_text):
    return build_text(TEXT, phrases=False, **OPTIONS)


def test_terms_are_found_and_counted_in_every_form(space):
    listed = space.terms(100, min_words=2).terms
    assert {entry for entry in space.entries if " " in entry} == set(TERMS)
    assert {found.term: (found.count, found.documents) for found in listed} == {
        term: (
            len(re.findall(pattern, TEXT, re.I)),
            sum(bool(re.search(pattern, document, re.I)) for document in DOCUMENTS),
        )
        for term, pattern in TERMS.items()
    }


@pytest.mark.parametrize(("part", "size"), [("window_counts", 5), ("adjacent_counts", 1)])
def test_a_term_is_counted_from_its_edges_and_its_words_keep_their_counts(space, plain, part, size):
    expected = Counter(cells(plain, part))
    for term, pattern in TERMS.items():
        for line in map(str.lower, LINES):
            for match in re.finditer(pattern, line):
                before = re.findall(r"[\w-]+", line[: match.start()])[-size:]
                after = re.findall(r"[\w-]+", line[match.end() :])[:size]
                around = after if part == "adjacent_counts" else before + after
                expected.update((term, word) for word in around if word in plain.ids)
    assert cells(space, part) == expected


@pytest.mark.parametrize("asked", [{}, {"scope": "adjacent"}, {"add_k": 2, "alpha": 0.75}])
def test_terms_change_no_figure_about_words(space, plain, asked):
    ours, theirs = (model.pmi("foreign", "key", **asked) for model in (space, plain))
    assert ours.model_dump(exclude={"model"}) == theirs.model_dump(exclude={"model"})
    assert space.collocations(50).collocations == plain.collocations(50).collocations
    assert space.collocates("key").collocates == plain.collocates("key").collocates


def test_a_term_as_the_context_of_pmi(space):
    forward, back = space.pmi("new york", "holds"), space.pmi("holds", "New York")
    assert back.count == forward.count > 0
    assert back.pmi == pytest.approx(forward.pmi)
    with pytest.raises(wordkin.Unanswerable, match="multi-word term"):
        space.pmi("foreign key", "new york")
    with pytest.raises(wordkin.Unanswerable, match="multi-word term"):
        space.pmi("the", "new york", scope="adjacent")


QUESTIONS = {
    "similar": lambda space, term: space.similar(term),
    "candidates": lambda space, term: space.similar("tuple", candidates=[term, "key"]),
    "positive": lambda space, term: space.similar(positive=[term, "key"]),
    "similarity": lambda space, term: space.similarity("tuple", term),
    "sets": lambda space, term: space.set_similarity([term, "key"], ["tuple"]),
    "odd one out": lambda space, term: space.odd_one_out([term, "key", "holds"]),
    "vector": lambda space, term: space.vector(term),
    "sparse": lambda space, term: space.vector(term, space="sparse"),
    "analogy": lambda space, term: space.analogy("key", "foreign key", term),
    "pmi": lambda space, term: space.pmi(term, "holds"),
    "explain": lambda space, term: space.explain(term, "tuple"),
    "collocates": lambda space, term: space.collocates(term, side="left"),
    "cluster": lambda space, term: space.cluster([term, "key", "holds", "needs"]),
    "senses": lambda space, term: space.senses(term),
    "disambiguate": lambda space, term: space.disambiguate(term, "A write-ahead log holds tuples."),
    "infer": lambda space, term: space.infer(term, ["A write-ahead log holds tuples."]),
}


@pytest.mark.parametrize("ask", QUESTIONS.values(), ids=QUESTIONS)
def test_every_question_takes_a_term_in_any_form(space, ask):
    expected = ask(space, "write-ahead log")
    for form in (" Write-Ahead  LOGS", "write ahead log", "write\u2011ahead\u00a0log"):
        assert ask(space, form) == expected


def test_terms_are_found_in_a_text_but_not_across_punctuation(space):
    tokens = space.terms_in("Foreign\nkey constraints in New York, new. York")
    assert [t.word for t in tokens] == ["foreign key constraint", "in", "new york", "new", "york"]


def test_an_abbreviation_and_its_long_form_lead_each_others_lists(space):
    for word, other in [("WAL", "write-ahead log"), ("write ahead logs", "wal")]:
        first = space.similar(word).neighbors[0]
        assert (first.word, first.relation) == (other, "abbreviation")
    listed = {found.term: found for found in space.terms(100).terms}
    assert listed["write-ahead log"].abbreviation == "wal"
    assert listed["wal"].long_form == "write-ahead log"


def test_key_words_are_rare_in_general_language_and_listed_in_one_form(space):
    words = [found.term for found in space.terms(100, max_words=1).terms]
    assert words.index("tuple") < words.index("schema") < words.index("house")
    assert not {"the", "a", "in", "tuples"} & set(words)


def test_pages_add_up_to_the_list_which_is_best_first(space):
    whole = space.terms(100)
    pages = [space.terms(4, offset=offset).terms for offset in range(0, 100, 4)]
    assert [found for page in pages for found in page] == whole.terms
    assert len(whole.terms) == whole.total > len(TERMS)
    assert whole.terms == sorted(whole.terms, key=lambda found: -found.score)
    longest = {found.term for found in space.terms(min_words=3).terms}
    assert longest == {"foreign key constraint", "angle of attack"}
    with pytest.raises(wordkin.InputError, match="max_words"):
        space.terms(min_words=3, max_words=2)


def test_the_route_and_the_command_answer_as_python_does(space, folder):
    expected = space.terms(3, offset=1, min_words=2).model_dump(mode="json")
    with server(folder / "models") as running:
        assert running.http.get("/terms?k=3&offset=1&min_words=2").json() == expected
    command = [*WORDKIN, "terms", "terms", "--models", folder / "models", "--min-words", "2"]
    assert (
        json.loads(subprocess.check_output([*command, "-k3", "--offset=1", "--json"])) == expected
    )
    assert "write-ahead log (wal)" in subprocess.check_output(command, text=True)


def test_counting_in_many_passes_finds_the_same_terms(build_text, monkeypatch):
    chance = random.Random(0)
    text = "\n".join(
        f"The {chance.choice(NOUNS)} holds a {chance.choice(NOUNS)}." for _ in range(300)
    )
    at_once = build_text(text, dim=4)
    monkeypatch.setattr(ngrams, "_NGRAMS_PER_TASK", 20)
    assert "foreign key constraint" in at_once.ids
    assert checksums(build_text(text, dim=4)) == checksums(at_once)


def test_an_update_finds_the_terms_that_a_rebuild_does(tmp_path):
    more = "\n".join(f"{line} We ate the ice cream." for line in paragraphs(8, seed=1)) + "\n"
    (tmp_path / "a.txt").write_text(TEXT)
    (tmp_path / "b.txt").write_text(more)
    files, models = [tmp_path / "a.txt", tmp_path / "b.txt"], tmp_path / "models"
    wordkin.build(files[0], "grown", models, updatable=True, **OPTIONS)
    grown = wordkin.update("grown", files[1], models)
    parts = ("vocabulary", "terms", "window_counts", "adjacent_counts")
    rebuilt = wordkin.build(files, "whole", models, **OPTIONS)
    assert checksums(grown, *parts) == checksums(rebuilt, *parts)
    assert grown.count_of(grown.id_of("ice cream")) == 8


def test_a_textbook_recipe_has_terms_only_on_request(build_text):
    textbook = build_text(TEXT, recipe="ppmi", dim="none", min_count=5)
    assert not any(" " in entry for entry in textbook.entries)
    with pytest.raises(wordkin.Unanswerable, match="--phrases"):
        textbook.terms()
    asked = build_text(TEXT, recipe="ppmi", dim="none", min_count=5, phrases=True)
    assert {entry for entry in asked.entries if " " in entry} == set(TERMS)
    assert asked.similar("New York").neighbors


def test_french_terms_have_links_and_elisions(build_text):
    nouns = ["saut d\u2019école", "sauts d'école", "changement de pied", "cheval", "galop", "mur"]
    lines = [f"Le {a} et un {b} sont dans le {c}." for a in nouns for b in nouns for c in nouns]
    french = build_text("\n".join(lines), language="fr", **OPTIONS)
    terms = {found.term: found.count for found in french.terms(min_words=2).terms}
    assert terms == {"saut d'école": 216, "changement de pied": 108}
    assert french.vector("Sauts d\u2019École").word == "saut d'école"


def test_vectors_learn_from_prose_and_identifiers_stay_in_the_vocabulary(build_text):
    code = "```\n" + "house schema TupleDesc column_name tupdesc\n" * 20 + "```\n"
    marked = build_text(
        "\n\n".join([*LINES, code]), ".md", weighting="count", prose=True, dim="none"
    )
    identifiers = {marked.entries[id] for id in marked.stored.terms.identifiers}
    assert identifiers == {"tupledesc", "column_name", "tupdesc"}
    weighted = cells(marked)
    assert ("house", "column_name") not in weighted
    assert weighted["column_name", "house"] == marked.pmi("house", "column_name").count == 20
    assert not identifiers & {found.term for found in marked.terms(100).terms}
