"""Counting windows, a word at a time: what a window is, and how its words are shared out.

A word's row is summed whole from its occurrences, which needs no hashing and no list of pairs.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from wordkin.arrays import Array, Rows
from wordkin.pipeline.corpus.shards import MARKS, PUNCTUATION, RARE, UNIT_END
from wordkin.pipeline.count.stretches import FIRST_WORD, Stretch
from wordkin.pipeline.count.window_rows import NOWHERE, Rules, count_share
from wordkin.pipeline.runtime import blocks
from wordkin.pipeline.runtime.runner import Runner
from wordkin.pipeline.runtime.scratch_arrays import ScratchArray
from wordkin.recipe import Direction, Shape

Result = TypeVar("Result")

# Thinning stretches a window over at most so many times its size. Without a limit, it would span
# the whole of a line that repeats one word, in time that grows as the line's square.
LONGEST_REACH = 100


class Window(NamedTuple):
    """Context word number n has the columns from `n * len(prefixes)` on, one for each prefix."""

    size: int
    shape: Shape
    direction: Direction
    context_numbers: Array  # for each word; negative if it is no context
    punctuation_number: int = -1  # if negative, punctuation takes no place
    # For one stretch: how much thinning has left of each token, as a share of its place.
    presence: Callable[[Stretch], ScratchArray] | None = None

    @property
    def prefixes(self) -> list[str]:
        if self.direction == "positional":
            return [f"{offset:+}/" for offset in range(-self.size, self.size + 1) if offset]
        return ["left/", "right/"] if self.direction == "both" else [""]

    @property
    def columns(self) -> int:
        contexts = max(int(self.context_numbers.max()), self.punctuation_number) + 1
        return contexts * len(self.prefixes)

    @property
    def places(self) -> Array:
        """The prefix that each distance takes, on the left and on the right."""
        distances = np.arange(self.size)
        if self.direction == "positional":
            return np.array([self.size - 1 - distances, self.size + distances])
        left, right = {
            "symmetric": (0, 0),
            "left": (0, NOWHERE),
            "right": (NOWHERE, 0),
            "both": (0, 1),
        }[self.direction]
        return np.array([np.full(self.size, left), np.full(self.size, right)])


def mark_widths(punctuation: bool) -> Array:
    """The room that each mark takes in a window. A unit's end fills any."""
    widths = np.zeros(len(MARKS), np.float32)
    widths[[RARE, UNIT_END, PUNCTUATION]] = 1, np.inf, punctuation
    return widths


def count_windows(runner: Runner, text: Sequence[Stretch], window: Window) -> blocks.Matrix:
    saved = stream_windows(runner, text, window, partial(blocks.save_block, runner.folder))
    return blocks.Matrix(list(saved), window.columns)


def stream_windows(
    runner: Runner, text: Sequence[Stretch], window: Window, finish: Callable[[int, Rows], Result]
) -> Iterator[Result]:
    """What `finish` makes of each block of rows, given with the number of its first row."""
    if len(text) == 1:
        return _stream_stretch(runner, text[0], window, finish)
    pieces = [count_windows(runner, [stretch], window) for stretch in text]
    return blocks.stream_sum(runner, pieces, finish)


def _stream_stretch(
    runner: Runner, stretch: Stretch, window: Window, finish: Callable[[int, Rows], Result]
) -> Iterator[Result]:
    presence = window.presence(stretch) if window.presence else None
    rules = _rules(window)
    task = partial(count_share, stretch, presence, rules, window.columns, finish)
    yield from chain.from_iterable(runner.stream(task, _shares(stretch, window)))
    if presence:
        presence.delete()


def _rules(window: Window) -> Rules:
    numbers = np.append(np.full(FIRST_WORD, -1), window.context_numbers)
    numbers[PUNCTUATION + FIRST_WORD] = window.punctuation_number
    first_columns = np.where(numbers < 0, window.columns, numbers * len(window.prefixes))
    widths = np.ones(len(numbers), np.float32)
    widths[:FIRST_WORD] = mark_widths(window.punctuation_number >= 0)
    return Rules(
        first_columns.astype(np.uint32),
        widths,
        window.places,
        float(window.size if window.shape == "ramp" else 1),
        window.shape == "harmonic",
        LONGEST_REACH * window.size if window.presence else 2**40,
    )


def _shares(stretch: Stretch, window: Window) -> list[slice]:
    """Runs of words with about equal work. Distinct contexts grow by Heaps' law (1978)."""
    uses = np.diff(stretch.starts.load())
    met = uses * min(window.size * (8 if window.presence else 2), 40)
    cells = np.minimum(np.minimum(met * 0.7, 4 * met**0.75), window.columns * 0.7)
    work = (cells + uses / 4 + 1).astype(np.int64)
    return [slice(*pair) for pair in pairwise(blocks.even_bounds(work))]
