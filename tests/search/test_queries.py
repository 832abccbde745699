"""What can be typed into a search."""

import pytest


def ids(space, query):
    return [hit.id for hit in space.search_documents(query).documents]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("late reminder", "billing.md"),
        ("LockedError", "billing.md"),
        ("2.9.14", "march.md"),
        ("v5.2.3", "may.md"),
        ("5.2", "may.md"),
        ("IT rules", "desk.md"),
        ("kuber", "hosting.md"),
        ("kubernete", "hosting.md"),
        ("lap* rules", "desk.md"),
        ("wristband", "pass.md"),
        ("fob", "pass.md"),
        ("heater guarantee", "heater-guarantee.txt"),
        ("create table", "create-table.md"),
        ("do", "do.md"),
    ],
)
def test_the_first_hit(office, query, first):
    assert ids(office, query)[0] == first


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ('"water table"', ["wells.md"]),
        ("“water tables” glasses", ["wells.md"]),
        ('"table water" "the glasses"', ["supper.md"]),
        ('"table water" "the pump"', []),
        ('"purple table"', []),
        ("water -glasses", ["wells.md"]),  # they are in another passage of the page
        ('water -"water table"', ["supper.md"]),
        ("water -table", []),
    ],
)
def test_phrases_and_exclusions(office, query, found):
    assert ids(office, query) == found


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ('ERROR:  role "trains" does not exist', "names.md"),
        ('role "trains" does not exist', "names.md"),
        ('"fatal role bob does not exist"', "names.md"),
        ('what does "no such role" mean?', "names.md"),
        ("find -name", "shell.md"),
        ("kubernetes --shop=1 -f", "hosting.md"),
        ("how do I run kubernetes -shop?", "hosting.md"),
        ("-kubernetes", "hosting.md"),
        ('the 3" pump', "wells.md"),
        ('(pump AND "" - * title:[', "wells.md"),
    ],
)
def test_operators_leave_a_question_or_a_pasted_message_alone(office, query, first):
    assert ids(office, query)[0] == first


def test_an_answer_says_when_its_operators_were_not_applied(office):
    assert "plain text" in office.search_documents('fix the "purple pump"').reason
    assert office.search_documents('fix "the pump"').reason is None


def test_a_hit_has_its_headings_and_metadata(office):
    hit = office.search_documents("default of max_guests").documents[0]
    assert (hit.passage.headings[-1], hit.passage.anchor) == ("max_guests", "max_guests")
    assert office.search_documents("fob").documents[0].metadata["keywords"] == ["wristband"]
