"""How much it says that another text has the same word, or the same three words in a row.

What a text keeps using is its topic's vocabulary, which independent writers share. Only the texts
themselves are asked, and no corpus, so the measures are the same on every model.
"""

import numpy as np

from wordkin.arrays import Array
from wordkin.reuse import tuning
from wordkin.reuse.collection import Collection
from wordkin.text.fingerprints import digest


def word_surprise(collection: Collection) -> Array:
    """By position, in nats. In any language, short words are the common ones (Zipf, 1935)."""
    letters = np.fromiter(map(len, collection.spellings), np.float32, len(collection.spellings))
    by_length = tuning.SURPRISE_BASE + tuning.SURPRISE_PER_LETTER * letters
    most = np.where(
        collection.is_function_word, tuning.FUNCTION_WORD_SURPRISE, tuning.MOST_SURPRISE
    )
    in_general = np.minimum(by_length, most).astype(np.float32)[collection.words]
    on_topic = _uses_nearby(collection, collection.lemmas) * tuning.CHANCE_PER_USE
    return np.asarray(np.minimum(in_general, -np.log(on_topic.clip(1e-9, 1))))


def trigram_weights(collection: Collection) -> Array:
    """By position, for the trigram that ends there: 1, shared among its uses nearby.

    Three single letters or digits weigh nothing: a formula is the same whoever writes it.
    """
    lemmas = collection.lemmas
    uses = _uses_nearby(collection, digest(np.roll(lemmas, 2), np.roll(lemmas, 1), lemmas) >> 33)
    symbols = np.array([len(word) == 1 and word.isascii() for word in collection.spellings], bool)
    is_symbol = symbols[collection.words]
    return np.asarray(~(is_symbol & np.roll(is_symbol, 1) & np.roll(is_symbol, 2)) / (1 + uses))


def _uses_nearby(collection: Collection, keys: Array) -> Array:
    """How often each position's key recurs near it in its text, outside repeated sentences."""
    reach = tuning.TOPIC_REACH
    texts = collection.text_of_unit[collection.unit_of_position]
    # One line for all, on which only the uses of one key in one text can lie within reach.
    places = keys.astype(np.int64) << 32 | np.arange(len(keys)) + (texts + 1) * reach
    order = np.argsort(places)
    places = places[order]
    counted = places[~collection.repeats[collection.unit_of_position[order]]]
    within = np.searchsorted(counted, places + reach)
    within -= np.searchsorted(counted, places - reach, "right")
    uses = np.empty(len(keys), np.float32)
    uses[order] = np.maximum(within - 1, 0)
    return uses
