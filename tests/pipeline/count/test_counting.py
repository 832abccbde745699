from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import wordkin
from tests.pipeline.oracles import cells, window_counts
from wordkin.pipeline.corpus import vocabulary
from wordkin.pipeline.count import counting
from wordkin.pipeline.runtime import blocks
from wordkin.pipeline.runtime.progress import Progress
from wordkin.pipeline.runtime.runner import Runner
from wordkin.store import writer

RAW = {"weighting": "count", "dim": "none"}
corpora = st.lists(st.lists(st.sampled_from("aaabbccdefghé"), min_size=1, max_size=14), min_size=1)


def joined(lines):
    return "\n".join(" ".join(line) for line in lines)


@given(
    lines=corpora,
    size=st.integers(1, 6),
    shape=st.sampled_from(["flat", "ramp", "harmonic"]),
    direction=st.sampled_from(["symmetric", "left", "right", "both", "positional"]),
    min_count=st.integers(1, 3),
)
def test_windows_equal_a_plain_count(
    build_text, small_pieces, lines, size, shape, direction, min_count
):
    frequencies = Counter(word for line in lines for word in line)
    known = {word for word, n in frequencies.items() if n >= min_count}
    expected = window_counts(lines, known, size, shape, direction)
    assume(expected)
    options = {"window": size, "shape": shape, "direction": direction, "min_count": min_count}
    space = build_text(joined(lines), **RAW, **options)

    assert cells(space) == pytest.approx(expected)
    assert space.entries == sorted(known, key=lambda word: (-frequencies[word], word))
    assert space.manifest.corpus.tokens == frequencies.total()
    assert cells(space, "window_counts") == window_counts(lines, known, size)
    assert cells(space, "adjacent_counts") == window_counts(lines, known, 1, direction="right")
    on_the_right = Counter()
    for (word, _), n in window_counts(lines, known, size, direction="right").items():
        on_the_right[word] += n
    sums = space.stored.window_counts.right_row_sums
    assert sums.tolist() == [on_the_right[word] for word in space.entries]


def test_a_thinned_token_weighs_less_and_takes_less_room(build_text):
    # p(x) = 1/2 and p(a) = 1/4, so at this threshold x weighs 1/2 and a weighs sqrt(1/2).
    found = cells(build_text("a x x b", window=2, shape="ramp", subsample=1 / 8, **RAW))
    assert found["a", "x"] == pytest.approx(0.5**0.5 * 0.5 * (2 + 1.5))
    assert found["a", "b"] == pytest.approx(0.5 * 1)


def test_a_word_repeated_in_a_document_counts_for_less(build_text):
    found = cells(build_text("a b\na c\na d\na e\n\na f", window=1, burstiness=0.5, **RAW))
    assert (found["b", "a"], found["f", "a"]) == (0.5, 1)


def test_punctuation_can_be_a_context(build_text):
    found = cells(build_text("a, b c", window=1, punctuation=True, **RAW))
    assert set(found) == {("a", "<punctuation>"), ("b", "<punctuation>"), ("b", "c"), ("c", "b")}


def test_sentences_are_split_and_hold_a_word_once(build_text):
    text = "Dr. Lee saw Lee. It rained!\nIt snowed"
    space = build_text(text, context="sentence", **RAW)
    sentences = [["dr", "lee", "saw"], ["it", "rained"], ["it", "snowed"]]
    assert cells(space) == {pair: 1 for s in sentences for pair in permutations(s, 2)}
    assert space.manifest.corpus.sentences == 3
    assert space.stored.sentence_counts.holding[[space.ids["it"], space.ids["lee"]]].tolist() == [
        2,
        1,
    ]


def test_an_endless_sentence_is_cut(build_text, monkeypatch):
    monkeypatch.setattr(counting, "LONGEST_SENTENCE", 3)
    assert build_text("a b c d e f g", context="sentence", **RAW).manifest.corpus.sentences == 3


@given(documents=st.lists(corpora, min_size=1, max_size=4))
def test_documents_count_once_across_shards(build_text, small_pieces, monkeypatch, documents):
    monkeypatch.setattr(vocabulary, "WORDS_PER_TASK", 10)
    space = build_text("\n\n".join(map(joined, documents)), context="document", **RAW)
    ids = space.stored.documents.ids
    expected = Counter(
        (word, name)
        for name, lines in zip(ids, documents, strict=True)
        for word in joined(lines).split()
    )
    assert cells(space) == expected
    holding = Counter(word for word, _ in expected)
    assert space.stored.vocabulary.document_counts.tolist() == [holding[w] for w in space.entries]


PARSED = """\
1\tCats\tcat\tNOUN\t_\t_\t2\tnsubj\t_\t_
2\tdrank\tdrink\tVERB\t_\t_\t0\troot\t_\t_
3\tmilk\tmilk\tNOUN\t_\t_\t2\tobj\t_\t_
4\t.\t.\tPUNCT\t_\t_\t2\tpunct\t_\t_
"""


@pytest.mark.parametrize(
    ("lemmas", "cat", "drink"), [(False, "cats", "drank"), (True, "cat", "drink")]
)
def test_each_arc_gives_both_its_words_a_context(build_text, lemmas, cat, drink):
    space = build_text(PARSED, ".conllu", context="dependency", lemmas=lemmas, **RAW)
    assert cells(space) == {
        (drink, f"nsubj/{cat}"): 1,
        (drink, "obj/milk"): 1,
        (cat, f"nsubj-of/{drink}"): 1,
        ("milk", f"obj-of/{drink}"): 1,
    }


def test_raw_text_is_parsed_by_spacy(build_text, tmp_path):
    spacy = pytest.importorskip("spacy")
    parser = spacy.blank("en")
    rules = parser.add_pipe("attribute_ruler")
    rules.add([[{"LOWER": "milk"}]], {"DEP": "dobj", "HEAD": 2**64 - 1})
    parser.to_disk(tmp_path / "parser")
    space = build_text("Drink milk.", context="dependency", parser=str(tmp_path / "parser"), **RAW)
    assert cells(space) == {("drink", "obj/milk"): 1, ("milk", "obj-of/drink"): 1}


def test_a_missing_parser_is_named(build_text):
    with pytest.raises(wordkin.InputError, match=r"no model 'xx_none'.*CoNLL-U"):
        build_text("Cats drink milk.", recipe="syntax", parser="xx_none")


def test_only_the_most_frequent_contexts_are_kept(build_text):
    space = build_text("a b a c a b d", window=1, max_contexts=2, **RAW)
    assert {context for _, context in cells(space)} == {"a", "b"}
    assert space.entries == ["a", "b", "c", "d"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"min_docs": 2}, ["the", "cat"]),
        ({"max_vocab": 2}, ["the", "555-0100"]),
        ({"drop_pattern": [r"\d", "^d"]}, ["the", "cat", "sig"]),
        ({"stop_words": "english"}, ["555-0100", "cat", "sig", "dog"]),
        ({"dedupe": True}, ["the", "cat", "555-0100", "dog", "sig"]),
        ({"keep_case": True}, ["555-0100", "cat", "sig", "the", "The", "dog"]),
    ],
)
def test_choosing_the_vocabulary(build_text, options, words):
    text = "The cat the dog\n\nsig 555-0100\nsig  555-0100\nthe cat"
    assert build_text(text, **RAW, **options).entries == words


def test_counts_stay_exact_past_single_precision_and_32_bits(build_text):
    large = [2**24 + 1, 2**31 + 1, 2**40 + 1]
    table = "".join(f"w{i},c,{n - 1}\nw{i},c,1\n" for i, n in enumerate(large))
    space = build_text(table, ".csv", context="table", **RAW)
    assert sorted(cells(space, "table_counts").values()) == large
    assert space.stored.table_counts.total == sum(large)


def test_pieces_add_up_past_32_bits(tmp_path):
    runner = Runner(tmp_path, map, map, Progress())
    zero, most = np.zeros(1, int), np.array([2**32 - 1])
    pieces = [blocks.from_cells(tmp_path, zero, zero, most, (1, 1)) for _ in range(3)]
    assert next(iter(blocks.add_up(runner, pieces))).data.tolist() == [3 * (2**32 - 1)]


def test_wide_offsets_give_the_same_counts(build_text, corpus, monkeypatch):
    narrow = build_text(corpus.read_text(), dim=8)
    monkeypatch.setattr(writer, "NARROW_CELLS", 10)
    wide = build_text(corpus.read_text(), dim=8)
    for part in ("window_counts", "adjacent_counts", "weighted"):
        assert getattr(wide.stored, part).indptr.dtype == np.int64
        assert cells(wide, part) == cells(narrow, part)
