import operator

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tantivy import Query

from tests.collection.helpers import ids_in
from wordkin.collection.collection import created
from wordkin.errors import InputError
from wordkin.readers.document import plain_document
from wordkin.text.language import Language

NUMBERS = [-1e300, -2, -0.5, 0, 1, 1.5, 2020, 2**53, 2**53 + 1, 2**63 + 1]
STRINGS = ["", "1", "a", "a b", "a/b", "ab", "é", "2024-05-01", "2024-12-31", "\U0010ffff"]
METADATA = {f"v/{place}": {"v": value} for place, value in enumerate(NUMBERS + STRINGS)} | {
    "guides/a": {"team": 1, "tags": ["x", "y"], "open": True, "by": {"name": "Ann"}, "id": "z"},
    "guides/b": {"team": 2, "tags": ["y"], "open": False, "long": "n" * 70_000 + "1"},
    "guidesc": {"team": "1", "tags": [], "open": None, "long": "n" * 70_000 + "2"},
}
COMPARE = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}


@pytest.fixture(scope="module")
def matching(tmp_path_factory):
    collection = created(tmp_path_factory.mktemp("filtered"), Language())
    collection.put((id, plain_document("text", None, fields)) for id, fields in METADATA.items())

    def ids(filter):
        with collection.snapshot() as snapshot:
            hits = snapshot.search(Query.all_query(), 100, snapshot.where(filter))
            return set(ids_in(snapshot, hits))

    return ids


@pytest.mark.parametrize(
    ("filter", "expected"),
    [
        ({"team": 1}, {"guides/a"}),
        ({"team": 1.0}, {"guides/a"}),
        ({"team": "1"}, {"guidesc"}),
        ({"team": True}, set()),
        ({"team": [1, 2]}, {"guides/a", "guides/b"}),
        ({"team": []}, set()),
        ({"tags": "y", "open": False}, {"guides/b"}),
        ({"open": None}, {"guidesc"}),
        ({"by.name": "Ann"}, {"guides/a"}),
        ({"id": {"prefix": "guides/"}}, {"guides/a", "guides/b"}),
        ({"id": ["guidesc", "z"]}, {"guidesc"}),
        ({"long": "n" * 70_000 + "2"}, {"guidesc"}),
        ({"absent": 1}, set()),
        ({}, set(METADATA)),
    ],
)
def test_a_filter_gives_the_documents_that_meet_it(matching, filter, expected):
    assert matching(filter) == expected


@given(st.data(), st.sampled_from([NUMBERS, STRINGS]))
def test_ranges_compare_as_python_does(matching, data, values):
    bounds = data.draw(
        st.dictionaries(st.sampled_from(sorted(COMPARE)), st.sampled_from(values), min_size=1)
    )
    assert matching({"v": bounds}) == {
        id
        for id, fields in METADATA.items()
        if fields.get("v") in values
        and all(COMPARE[name](fields["v"], bound) for name, bound in bounds.items())
    }


@pytest.mark.parametrize(
    "asked", [{}, {"$gt": 1}, {"gt": 1, "lt": "z"}, {"prefix": 1}, {"gt": None}, [[1]], [0] * 2001]
)
def test_a_filter_that_cannot_be_meant_is_refused(matching, asked):
    with pytest.raises(InputError, match=r"filter\.team"):
        matching({"team": asked})
