"""Each parser, given a sound file with random edits, answers soundly or raises WordkinError."""

import json
import math
import struct
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordkin.errors import WordkinError
from wordkin.evaluate.sets import SimilaritySet, read_set
from wordkin.options import OPTION_NAMES, make_recipe
from wordkin.readers.corpus import read_parts
from wordkin.readers.count_tables import read_counts
from wordkin.readers.sources import Source
from wordkin.readers.stop_lists import read_stop_words
from wordkin.recipe import Reading, Recipe
from wordkin.store.vector_files import read_vectors

PIECES = [
    *"\t\n\r ,;|\"'#:_-.=[]{}\\019eé²٣\0\x1b\x85\u00a0\u2028\ufeff",
    *("\n\n", "nan", "1e999", "null", "true", "word", "count", "Total", "\\ud800", "9" * 5000),
]
EDITS = st.lists(
    st.tuples(
        st.integers(0, 200),
        st.integers(0, 12) | st.sampled_from([0, 0, 200]),
        st.sampled_from([b"", b"\xff", *(piece.encode() for piece in PIECES)]),
    ),
    min_size=1,
    max_size=5,
)


def counts(path):
    for word, context, count in read_counts(str(path), "utf-8"):
        assert word.strip() and context.strip() and 0 <= count < 2**53


def evaluation_set(path):
    found = read_set(path)
    if isinstance(found, SimilaritySet):
        assert found.pairs and all(a and b and math.isfinite(n) for a, b, n in found.pairs)
    else:
        assert found.sections and all(all(q[:4]) for rows in found.sections.values() for q in rows)


def vectors(path):
    words, values, _ = read_vectors(path)
    assert len(set(words)) == len(values) and np.isfinite(values).all()
    assert all(word and not {"\0", "\n"} & set(word) for word in words)


def treebank(path):
    for part in read_parts(Source(str(path), "x"), Reading(format="conllu")):
        words = json.loads(*part.units)
        assert all(0 <= head <= len(words) for _, head, *_ in words)


def documents_in(format, **fields):
    def documents(path):
        for part in read_parts(Source(str(path), "x"), Reading(format=format, **fields)):
            assert all(text and not {"\0", "\n"} & set(text) for text in [*part.units, part.id])
            json.dumps([part.id, part.content], allow_nan=False, ensure_ascii=False).encode()

    documents.__name__ = format
    return documents


def stop_list(path):
    assert all(word.strip() for word in read_stop_words(path))


def recipe(path):
    made = make_recipe(path)
    assert Recipe.model_validate_json(made.model_dump_json()) == made


SAMPLES = [
    (counts, b'Title\n\nword,context,count\ntea,"hot, wet",12\nmilk,cold,3\nTotal,,15\n'),
    (counts, b"tea\thot\t12\nmilk\tcold\t3\n"),
    (evaluation_set, b"# note\ncat dog 7.5\ntea cup 3\n"),
    (evaluation_set, b"cat\tdog\t7,5\t7\t8\ntea\tcup\t3\t3\t3\n"),
    (evaluation_set, b": gram1\ngood better bad worse\n: family\nboy girl son daughter\n"),
    (vectors, b"2 2\ntea 0.5 -1\nmilk 2e-1 3\n"),
    (vectors, b"tea 0.5 -1\nmilk 2e-1 3\n"),
    (vectors, b"2 2\ntea %b\nmilk %b\n" % (struct.pack("<2f", 1, 2), struct.pack("<2f", 3, 4))),
    (documents_in("jsonl"), b'[\n{"text": "a", "n": [1e9, {"b": null}]},\n{"text": "c"}]'),
    (
        documents_in("jsonl", id_field="id"),
        b'{"id": 1, "text": "a b"}\n{"id": "x", "text": ["c", 2.5]}\n',
    ),
    (
        treebank,
        b"# newdoc id = a\n1\tI\tI\tX\t_\t_\t2\tnsubj\t_\t_\n2\tgo\t_\tX\t_\t_\t0\troot\t_\t_\n",
    ),
    (documents_in("csv", id_field="id"), b'Title\n\nid,text\n1,"a,\nb"\n2,c\n'),
    (documents_in("tsv"), b'title\ttext\n"a" b\tc\nd\t"e\nf"\n'),
    (documents_in("wikiextractor"), b'<doc id="1" title="a">\nb\n</doc>\n{"id":2,"text":"c"}'),
    (stop_list, b"# list\nthe, 'a'\nof | note\n"),
    (recipe, b'preset = "ppmi"\nmin_count = 2\ndrop_pattern = "a{2}"\n[[views]]\nwindow = 3\n'),
]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzzed") / "file.toml"


@pytest.mark.parametrize(("check", "sample"), SAMPLES, ids=[check.__name__ for check, _ in SAMPLES])
def test_edited_files(path, check, sample):
    path.write_bytes(sample)
    check(path)

    @settings(max_examples=100)
    @given(EDITS)
    def edited(edits):
        content = sample
        for place, removed, inserted in edits:
            start = place % (len(content) + 1)
            content = content[:start] + inserted + content[start + removed :]
        path.write_bytes(content)
        with suppress(WordkinError):
            check(path)

    edited()


VALUES = st.sampled_from(
    [0, 2, -1, 0.5, math.nan, 10**30, True, "", "none", "auto", "table", "\0", [], ["a"], [1], {}]
)


@settings(max_examples=200)
@given(st.dictionaries(st.sampled_from(sorted(OPTION_NAMES)), VALUES, max_size=3))
def test_any_options(options):
    with suppress(WordkinError):
        made = make_recipe(**options)
        assert Recipe.model_validate_json(made.model_dump_json()) == made
