import json

import pytest
from typer.testing import CliRunner

from tests.serving import server
from wordkin.cli.main import make_app
from wordkin.errors import InputError


def texts(answer):
    return [example.text for example in answer.examples]


def test_a_term_is_found_in_any_form_with_its_offsets(office):
    (example,) = office.examples("Water Tables").examples
    text = office.get_document("wells.md").text
    assert (example.id, example.title) == ("wells.md", "Wells")
    assert text[example.start : example.end] == example.text
    assert example.text.startswith("Dig") and example.text.endswith("table.")
    assert [text[word.start : word.end].split() for word in example.matched] == [["water", "table"]]


def test_two_words_must_share_a_sentence(office):
    assert texts(office.examples(["water", "serve"])) == ["Serve table water at every table."]
    assert texts(office.examples(["water", "pump"])) == []


def test_prose_comes_before_headings_and_pages_give_every_sentence(office):
    whole = texts(office.examples("table", 100))
    assert (len(whole), set(whole[-2:])) == (5, {"CREATE TABLE", "CREATE TABLE AS"})
    assert [texts(office.examples("table", 1, offset=n))[0] for n in range(5)] == whole


def test_words_that_no_sentence_has(office):
    assert texts(office.examples("zeppelin")) == texts(office.examples("?")) == []
    assert texts(office.examples("wristband")) == []  # only a keyword
    with pytest.raises(InputError, match="not 3"):
        office.examples(["a", "b", "c"])


def test_the_route_and_the_command(office):
    models, wanted = office.stored.folder.parents[1], office.examples(["water", "table"], 1)
    only = json.dumps({"id": {"prefix": "supper"}})
    with server(models) as running:
        answer = running.http.get("/examples", params={"word": ["water", "table"], "k": 1})
        assert answer.json() == wanted.model_dump()
        answer = running.http.get("/examples", params={"word": "water", "filter": only})
        assert [example["id"] for example in answer.json()["examples"]] == ["supper.md"] * 2
        answer = running.http.get("/documents/similar", params={"id": "wells.md", "filter": only})
        assert [hit["id"] for hit in answer.json()["documents"]] == ["supper.md"]
        for bad in ("{", "[1]"):
            assert (
                running.http.get("/examples", params={"word": "a", "filter": bad}).status_code
                == 422
            )
    arguments = ["examples", "office", "pump", "--models", str(models)]
    output = CliRunner().invoke(make_app(), arguments).output
    assert output.startswith("wells.md:") and output.endswith(": The pump draws from it.\n")
