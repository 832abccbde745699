"""Thinned windows, the seams of the counting, and the window counts as they are stored."""

import threading
from collections import Counter
from concurrent.futures import CancelledError

import numpy as np
import pytest

from tests.pipeline.oracles import cells, weighted_matrix, window_counts
from wordkin.pipeline.count import stretches, window_rows, windows
from wordkin.pipeline.runtime.runner import heed_stop, thread_map
from wordkin.store import packed_counts, window_ppmi

RAW = {"weighting": "count", "dim": "none"}


@pytest.fixture(scope="module")
def lines():
    """Some pairs are too common for four bits, and some words too rare for the vocabulary."""
    random = np.random.default_rng(0)
    return [[f"w{n}" for n in random.zipf(1.5, 25) % 40] for _ in range(16)]


def joined(lines):
    return "\n".join(map(" ".join, lines))


def known(lines, min_count=2):
    return {w for w, n in Counter(w for line in lines for w in line).items() if n >= min_count}


@pytest.mark.parametrize("stretch_tokens", [120, 10**6], ids=["stretches", "one stretch"])
def test_thinned_windows_equal_a_plain_count(
    build_text, small_pieces, monkeypatch, lines, stretch_tokens
):
    monkeypatch.setattr(stretches, "STRETCH_TOKENS", stretch_tokens)
    monkeypatch.setattr(window_rows, "STEPS_AT_ONCE", 1200)  # three occurrences, so rows resume
    uses, vocabulary, expected = Counter(w for line in lines for w in line), known(lines), Counter()
    for line in lines:
        left = [
            min(1, (0.01 * uses.total() / uses[w]) ** 0.5) / line.count(w) ** 0.3
            if w in vocabulary
            else 1
            for w in line
        ]
        for i, j in np.ndindex(len(line), len(line)):
            gap = sum(left[min(i, j) + 1 : max(i, j)])
            if i != j and gap < 2 and {line[i], line[j]} <= vocabulary:
                expected[line[i], line[j]] += (2 - gap) * left[i] * left[j]
    thinned = {"window": 2, "shape": "ramp", "subsample": 0.01, "burstiness": 0.3}
    space = build_text(joined(lines), min_count=2, document="line", **thinned, **RAW)
    assert cells(space) == pytest.approx(expected, rel=1e-4, abs=1e-6)
    assert cells(space, "window_counts") == window_counts(lines, vocabulary, 2)


def test_a_thinned_window_has_a_longest_reach(build_text):
    """Without one, each of these tokens would meet every other."""
    length, reach = 5000, 2 * windows.LONGEST_REACH
    space = build_text("0 " * length, window=2, subsample=1e-10, **RAW)
    pairs = 2 * sum(length - distance for distance in range(1, reach + 1))
    assert cells(space)["0", "0"] == pytest.approx(pairs * 1e-10, rel=1e-5)


def test_a_pool_that_ends_stops_its_long_tasks():
    started, stopped = threading.Event(), []

    def task(endless):
        if not endless:
            return started.wait()
        started.set()
        with pytest.raises(CancelledError):
            while True:
                heed_stop()
        return stopped.append(True)

    with thread_map(2) as pool:
        next(pool(task, [False, True]))
    assert stopped


@pytest.mark.parametrize("page", [4, 2**16])
def test_packed_counts_are_read_back_in_every_way(build_text, monkeypatch, lines, page):
    monkeypatch.setattr(packed_counts, "PAGE_COLUMNS", page)
    space = build_text(joined(lines) + "\nalone\nalone", min_count=2, **RAW)
    stored, words, vocabulary = space.stored.window_counts, space.entries, known(lines)
    both, right = (window_counts(lines, vocabulary, 5, direction=d) for d in ("symmetric", "right"))
    assert max(right.values()) > 15
    table = np.array([[both.get((a, b), 0) for b in words] for a in words])

    assert cells(space, "window_counts") == both
    assert [stored.count(a, b) for a, b in np.ndindex(table.shape)] == table.ravel().tolist()
    assert stored.column_sums.tolist() == table.sum(axis=0).tolist()
    for number, word in enumerate(words):
        expected = [right.get((word, words[column]), 0) for column in stored.row(number)[0]]
        assert stored.right(stored.cells(number)).tolist() == expected
        rows, own = stored.rows(slice(number, min(number + 3, len(words)))), table[number:][:3]
        assert (rows.indices.tolist(), rows.data.tolist()) == (
            own.nonzero()[1].tolist(),
            own[own > 0].tolist(),
        )


def test_a_sparse_space_that_is_worked_out_equals_a_stored_one(build_text, monkeypatch, lines):
    monkeypatch.setattr(window_ppmi, "CELLS_AT_ONCE", 50)
    textbook = build_text(joined(lines), recipe="ppmi", dim="none")
    derived = build_text(joined(lines), dim=4)
    stored = build_text(joined(lines), dim=4, store_weighted=True)
    assert derived.manifest.parts["weighted"].keys() == {"indptr", "lengths"}
    assert "data" in stored.manifest.parts["weighted"]
    assert cells(derived) == cells(stored) == cells(textbook)  # row by row
    np.testing.assert_array_equal(weighted_matrix(derived), weighted_matrix(textbook))
    np.testing.assert_array_equal(derived.stored.weighted.lengths, textbook.stored.weighted.lengths)
