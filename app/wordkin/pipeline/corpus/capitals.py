"""How words are capitalised, which later tells names, acronyms and identifiers from other words."""

from collections.abc import Sequence

import numpy as np

from wordkin.arrays import Array


def case_shares(written: Sequence[str], numbers: Array, uses: Array) -> Array:
    """For each word, the shares of its uses with a first capital, as ACRONYM and as camelCase."""
    cases = np.zeros((3, len(written)), bool)
    cases[0] = np.char.isupper(np.array(written, "U1"))
    lower, title = (np.fromiter(map(is_so, written), bool) for is_so in (str.islower, str.istitle))
    for place in np.flatnonzero(~lower & ~title).tolist():
        if (word := written[place])[1:] != word[1:].lower():
            is_acronym = 2 * sum(map(str.isupper, word)) >= len(word)
            cases[1 if is_acronym else 2, place] = True
    is_word = numbers >= 0
    numbers, uses = numbers[is_word], uses[is_word]
    sums = [np.bincount(numbers, uses * case[is_word]) for case in cases]
    return np.asarray(np.transpose(sums / np.bincount(numbers, uses)))
