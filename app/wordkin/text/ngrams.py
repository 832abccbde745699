"""Character n-grams, the features by which spelling predicts meaning."""

WORD_START, WORD_END = "\2", "\3"
_SIZES = range(3, 7)


def ngrams(word: str) -> list[str]:
    marked = f"{WORD_START}{word}{WORD_END}"
    found = [marked[i : i + size] for size in _SIZES for i in range(len(marked) - size + 1)]
    return list(dict.fromkeys(found))
