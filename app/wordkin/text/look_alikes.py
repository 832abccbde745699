"""Words that an encoder takes for alike only because it reads them in the same pieces."""

import numpy as np

from wordkin.arrays import Array

_SHARED = 4  # letters
_LONGEST = 16


def edges(words: list[str]) -> Array:
    """Each word's first letters and its last ones, in lower case. Shape (words, 2)."""
    pairs = [(word[:_SHARED], word[-_LONGEST:]) for word in map(str.lower, words)]
    return np.array(pairs, f"U{_LONGEST}").reshape(-1, 2)


def look_alike(a: Array, b: Array) -> Array:
    """Whether one begins as the other does, or ends in it: gay and gayle, mail and blackmail.

    Both are `edges`, and broadcast.
    """
    alike = np.zeros(np.broadcast_shapes(a.shape, b.shape)[:-1], bool)
    for one, other in ((a.T, b.T), (b.T, a.T)):
        alike |= np.strings.startswith(one[0], other[0])
        alike |= np.strings.endswith(one[1], other[1]) & (np.strings.str_len(other[1]) >= _SHARED)
    return alike
