"""The array code beneath reuse, against plain and slow versions of the same."""

import itertools
from collections import Counter

import numpy as np
import pytest

from tests.corpora import themed_text
from wordkin.query.reuse import alignment, surprise
from wordkin.query.reuse.collection import read_collection


@pytest.mark.parametrize("seed", range(8))
def test_the_best_path_is_the_best_of_all_paths(seed):
    chance, length = np.random.default_rng(seed), 5
    gains = np.full((length, alignment.WINDOW, 1), alignment._NEVER)
    choices = [chance.choice([0, 1, 2, 3, 4, 9, 40, 79], 4, replace=False) for _ in range(length)]
    for word, columns in enumerate(choices):
        gains[word, columns, 0] = chance.uniform(0, 8, 4)
    runs = np.zeros(gains.shape, bool)
    runs[1:, 1:] = (gains[1:, 1:] > 0) & (gains[:-1, :-1] > 0)

    def score(path):
        total, last = 0, None
        for word, column in enumerate(path):
            if column < 0:
                total -= alignment._ADDITION
                continue
            if last is None:  # the path may begin anywhere, at the price of a far jump
                cost = alignment._FAR_JUMP - alignment._JUMP * runs[word, column, 0]
                cost += alignment._JUMP_PER_WORD * (column == 0)
            elif column == last + 1 and runs[word, column, 0]:
                cost = 0
            else:
                cost = alignment._JUMP + alignment._JUMP_PER_WORD * abs(column - last - 1)
                cost = min(cost, alignment._FAR_JUMP)
            total, last = total + gains[word, column, 0] - cost, column
        return total

    (path,), _ = alignment._best_paths(gains, runs)
    best = max(map(score, itertools.product(*([-1, *columns] for columns in choices))))
    assert score(path) == pytest.approx(best, abs=1e-4)


def test_bigram_chances_are_the_corpus_counts(space):
    lines = [space.tokenizer.words(line) for line in themed_text().splitlines()]
    pairs = Counter(pair for words in lines for pair in itertools.pairwise(words))
    words = [
        "she",
        "chased",
        "the",
        "furry",
        "cat",
        "and",
        "zzz",
        "poured",
        "a",
        "rusty",
        "violin",
        "the",
    ]
    ids = np.array([space.ids.get(word, -1) for word in words])
    expected = [
        pairs[a, b] / (sum(n for (first, _), n in pairs.items() if first == a) + 2)
        for a, b in itertools.pairwise(words)
    ]
    chances = surprise._chances(space.model.adjacent_counts, ids)
    assert chances.tolist() == pytest.approx([0, *expected])


@pytest.mark.parametrize(
    ("between", "opens"),
    [("\n", False), ("\r\n", False), ("\r", False), ("\n\n", True), ("\r\n \r\n", True)],
)
def test_a_single_newline_is_a_space_and_an_empty_line_ends_a_sentence(space, between, opens):
    collection = read_collection(space, [f"The first part{between}Another part"])
    assert collection.opens[3] == opens
