"""Made-up inputs of any size: text that grows as real text does, and clustered vectors."""

from pathlib import Path

import numpy as np

from wordkin.arrays import Array, spans, unit

_CORE = 8000  # Zipf's exponent is 1 up to this rank, and _TAIL after it, with no last word
_TAIL = 1.7
_TOPICS, _LINE, _DOCUMENT = 400, 80, 2400  # the last two in tokens
_LETTERS = 9


def _ranks(chance: np.random.Generator, size: int) -> Array:
    core = np.log(_CORE)
    mass = chance.random(size) * (core + 1 / (_TAIL - 1))
    tail = _CORE * (1 - (mass - core).clip(0) * (_TAIL - 1)) ** (-1 / (_TAIL - 1))
    return np.where(mass < core, np.exp(mass), tail).clip(max=26.0**_LETTERS / 2).astype(np.int64)


def _tokens(chance: np.random.Generator, size: int) -> Array:
    """Words keep to their document's topic, recur in it, and have favourite followers."""
    ranks, places = _ranks(chance, size), np.arange(size)
    topics = chance.integers(_TOPICS, size=size // _DOCUMENT)[places // _DOCUMENT]
    on_topic = (ranks > _TOPICS) & (chance.random(size) < 0.5)
    ranks = np.where(on_topic, ranks - ranks % _TOPICS + topics, ranks)
    follows = np.flatnonzero((chance.random(size) < 0.3) & (ranks < _CORE))
    favourite = (ranks[follows - 1] * 31 + chance.zipf(2, len(follows)) % 997) * 2654435761 % 2**32
    ranks[follows] = _CORE ** (favourite / 2**32)
    # A repeat copies the same place of an earlier line, so that runs of repeats copy pairs.
    repeats = np.repeat(chance.random(size // 4) < 0.2, 4)
    back = np.repeat(chance.integers(1, 8, size // 4), 4) * _LINE
    return np.where(repeats, ranks[places - back], ranks)


def _spelled(ranks: Array) -> bytes:
    """Rarer words are longer. There is a paragraph a line, and an empty line after a document."""
    cells = np.zeros((len(ranks), _LETTERS + 3), np.uint8)
    cells[:, 0] = 97 + ranks * 7 % 26
    for place in range(1, _LETTERS + 1):
        ranks, letters = np.divmod(ranks, 26)
        cells[:, place] = np.where((ranks > 0) | (letters > 0), 97 + letters, 0)
    cells[:, -2] = ord(" ")
    cells[_LINE - 1 :: _LINE, -2] = cells[_DOCUMENT - 1 :: _DOCUMENT, -1] = ord("\n")
    return cells[cells > 0].tobytes()


def write_corpus(path: Path, tokens: int) -> None:
    chance = np.random.default_rng(0)
    with path.open("wb") as file:
        for part in spans(tokens // _DOCUMENT, 200):
            file.write(_spelled(_tokens(chance, (part.stop - part.start) * _DOCUMENT)))


def write_vectors(path: Path, words: int, dim: int = 300) -> None:
    """word2vec's binary format. Words lie in groups of about 100, and those in 200 regions."""
    chance = np.random.default_rng(0)

    def noise(size: int) -> Array:
        return unit(chance.standard_normal((size, dim), np.float32))

    centres = 0.7 * noise(200)[chance.integers(200, size=words // 100)] + noise(words // 100)
    with path.open("wb") as file:
        file.write(f"{words} {dim}\n".encode())
        for part in spans(words, 10_000):
            size = part.stop - part.start
            vectors = centres[chance.integers(len(centres), size=size)] + noise(size)
            file.writelines(
                b"w%d %s" % (number, vector.tobytes())
                for number, vector in enumerate(vectors, part.start)
            )
