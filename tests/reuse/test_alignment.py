"""The array code beneath reuse, against plain and slow versions of the same."""

import itertools

import numpy as np
import pytest

from wordkin.reuse import tuning
from wordkin.reuse.collection import read_collection
from wordkin.reuse.paths import NEVER, best_paths


@pytest.mark.parametrize("seed", range(8))
def test_the_best_path_is_the_best_of_all_paths(seed):
    chance, length = np.random.default_rng(seed), 5
    gains = np.full((length, tuning.WINDOW, 1), NEVER)
    choices = [chance.choice([0, 1, 2, 3, 4, 9, 40, 79], 4, replace=False) for _ in range(length)]
    for word, columns in enumerate(choices):
        gains[word, columns, 0] = chance.uniform(0, 8, 4)
    runs = np.zeros(gains.shape, bool)
    runs[1:, 1:] = (gains[1:, 1:] > 0) & (gains[:-1, :-1] > 0)

    def score(path):
        total, last = 0, None
        for word, column in enumerate(path):
            if column < 0:
                total -= tuning.ADDITION
                continue
            if last is None:  # the path may begin anywhere, at the price of a far jump
                cost = tuning.FAR_JUMP - tuning.JUMP * runs[word, column, 0]
                cost += tuning.JUMP_PER_WORD * (column == 0)
            elif column == last + 1 and runs[word, column, 0]:
                cost = 0
            else:
                cost = tuning.JUMP + tuning.JUMP_PER_WORD * abs(column - last - 1)
                cost = min(cost, tuning.FAR_JUMP)
            total, last = total + gains[word, column, 0] - cost, column
        return total

    (path,), _ = best_paths(gains, runs)
    best = max(map(score, itertools.product(*([-1, *columns] for columns in choices))))
    assert score(path) == pytest.approx(best, abs=1e-4)


@pytest.mark.parametrize(
    ("between", "opens"),
    [("\n", False), ("\r\n", False), ("\r", False), ("\n\n", True), ("\r\n \r\n", True)],
)
def test_a_single_newline_is_a_space_and_an_empty_line_ends_a_sentence(space, between, opens):
    collection = read_collection(space, [f"The first part{between}Another part"])
    assert collection.opens[3] == opens


def test_sentences_are_split_by_the_models_language(build_text):
    german = build_text("Am Abend kamen die Gäste.\n" * 3, language="de", dim="none")
    collection = read_collection(german, ["Am 3. Oktober kamen die Gäste. Sie blieben lange."])
    assert np.flatnonzero(collection.opens).tolist() == [0, 6, 9]


def test_words_are_grouped_by_the_languages_forms(space):
    words = ["go", "went", "try", "tries", "Austria", "Australia"]
    lemmas = read_collection(space, [" ".join(words)]).lemmas
    assert (lemmas[::2] == lemmas[1::2]).tolist() == [True, True, False]
