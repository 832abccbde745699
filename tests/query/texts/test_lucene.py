"""The synonyms export, against what Lucene 8.7's SolrSynonymParser refuses."""

import numpy as np
import pytest

import wordkin
from wordkin.pipeline.importing import import_vectors
from wordkin.pipeline.runtime.resources import Resources
from wordkin.query.texts.lucene import survives_analysis
from wordkin.query.texts.synonyms import synonym_lines

REFUSED = ["surface-to-air", "bank of england", "a&e", "a's", ".the", "The-End", "4-by-4", "½"]
LOADED = ["anti-aircraft", "new york", "o'clock", "theatre", "node.js", "b-52"]


def test_no_term_that_a_stop_filter_would_cut_is_exported(tmp_path):
    words = [*REFUSED, *LOADED]
    vectors = np.random.default_rng(0).uniform(1, 2, (len(words), 8)).astype(np.float32)
    space = wordkin.load(import_vectors(words, vectors, "terms", Resources(models=tmp_path)))
    _, *rules = synonym_lines(space, min_score=0, k=20, digits=True)
    assert {term for rule in rules for term in rule.split(" => ")[1].split(", ")} == set(LOADED)


@pytest.mark.parametrize(("term", "language"), [("rund-um-die-uhr", "de"), ("ним", "ru")])
def test_each_language_has_its_own_stop_words(term, language):
    assert not survives_analysis(term, language)
    assert survives_analysis(term, "en")
