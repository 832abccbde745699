"""What the tests' priors know: the themes of `tests.corpora`, with words that it never uses."""

import numpy as np

from tests.corpora import NOUNS

GENERAL = {
    "animals": ["lion", "tiger", "zebra"],
    "vehicles": ["train", "tram"],
    "drinks": ["wine", "beer"],
    "instruments": ["piano", "flute"],
    "weather": ["rain", "snow", "wind", "storm"],
}
KNOWLEDGE = {theme: NOUNS.get(theme, []) + words for theme, words in GENERAL.items()}


def themed_vectors(themes, dim=24):
    chance = np.random.default_rng(0)
    words = [word for members in themes.values() for word in members]
    vectors = [
        centre + 0.4 * chance.normal(size=dim)
        for members, centre in zip(themes.values(), 5 * np.eye(dim), strict=False)
        for _ in members
    ]
    return words, np.array(vectors, np.float32)


def nearest(space, word, k=3, **options):
    return [neighbor.word for neighbor in space.similar(word, k, **options).neighbors]
