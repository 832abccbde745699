"""The synonyms export, against what Lucene 8.7's SolrSynonymParser refuses."""

import pytest

from wordkin.query.thesaurus.lucene import survives_analysis

REFUSED = ["surface-to-air", "bank of england", "a&e", "a's", ".the", "The-End", "4-by-4", "½"]
LOADED = ["anti-aircraft", "new york", "o'clock", "theatre", "node.js", "b-52"]


def test_no_term_that_a_stop_filter_would_cut_passes():
    assert [term for term in REFUSED + LOADED if survives_analysis(term, "en")] == LOADED


@pytest.mark.parametrize(("term", "language"), [("rund-um-die-uhr", "de"), ("ним", "ru")])
def test_each_language_has_its_own_stop_words(term, language):
    assert not survives_analysis(term, language)
    assert survives_analysis(term, "en")
