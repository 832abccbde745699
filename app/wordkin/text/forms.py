"""Which words are forms of one word: by lemma, stem or spelling, and then by their vectors.

The lemma joins go and went, and the stem joins quick and quickly. Both also join words that only
look related, such as organ and organize, and those the vectors tell apart.
"""

import re
import threading
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache

import numpy as np

from wordkin.arrays import Array

_LONGEST = 60  # characters; nothing longer is inflected
_SHORTEST_ADVERB = 6  # or early would be a form of ear
_CHANCE_SAMPLE, _CHANCE_QUANTILE = 600, 0.95
_MOST_CHANCE = 0.2  # in a model of few topics, many random pairs are truly related
_MOST_RIVALS = 20  # different words with one key, such as organ and organize

# Between two parts, of which one is a letter. So .NET is no net, and 3.14 no 314.
_SEPARATORS = re.compile(r"(?<=[^\W\d])[-_. ']+|(?<=\d)[-_. ']+(?=[^\W\d])")
_ACCENTS = re.compile("(?<=[a-zα-ω])[\u0300-\u036f]+")
_CONTRACTION = re.compile(r"'(?:ll|re|ve|d|m|t|s)$")
# Latin letters that Unicode does not decompose, as they are typed on a keyboard that lacks them.
_PLAIN_LETTERS = str.maketrans(
    dict(zip("łđðøħŧıŋəɛɔɓɗƙƴ", "lddohtineeobdky", strict=True))
    | {"ß": "ss", "æ": "ae", "œ": "oe", "þ": "th"}
)
_BRITISH = [
    (re.compile(pattern), american)
    for pattern, american in [
        (r"(?<=\w\w\w[iy])s(?=e|ing|a[bt])", "z"),
        (r"(?<=\w\w)our", "or"),
        (r"(?<=\w\w[bt])re(?=s?$)", "er"),
        (r"(?<=\w\w\w)ence(?=s?$)", "ense"),
        (r"(?<=\w\w\w)ogue", "og"),
        (r"(?<=gram)me(?=s?$)", ""),
        (r"[ao]e(?=\w\w\w)", "e"),
        (r"(?<=\w\w\w\w)ll", "l"),
        (r"^grey", "gray"),
    ]
]
_MAY_BE_BRITISH = re.compile("[iy]s[eia]|our|[bt]re|ence|ogue|gramme|[ao]e|ll|grey")  # and quick


@lru_cache(2**18)  # a build asks twice about each word
def form_keys(word: str, language: str) -> frozenset[str]:
    """The stems of the word and of its lemma. A language with neither still joins respellings."""
    if len(word) > _LONGEST or not word.isprintable():
        return frozenset([word])
    word = word.lower().removesuffix("'s") or word
    spellings = {word, lemma(word, language)}
    if language == "en":
        if _CONTRACTION.search(word):
            return frozenset([word])
        spellings |= set(_english_adjectives(word))
        spellings |= {in_american_spelling(one) for one in spellings if not one.endswith("oeing")}
    stem = _stemmer(language)
    return frozenset(_without_accents(stem(_joined(spelling))) for spelling in spellings)


def index_key(word: str, language: str, *, of_lemma: bool = True) -> str:
    """The one stem under which a search index keeps a lower-case word.

    Accents go before the stemmer runs, so that a word typed without them has the same key.
    """
    if len(word) > _LONGEST or not word.isprintable():
        return word
    word = word.removesuffix("'s") or word
    if _CONTRACTION.search(word):
        return word
    word = respelled(lemma(word, language) if of_lemma else word)
    if language == "en" and not word.endswith("oeing"):
        word = in_american_spelling(word)
    return _stemmer(language)(word) or word


def lemma(word: str, language: str) -> str:
    """The dictionary form of a lower-case word, or the word if the dictionary lacks it."""
    return (_dictionary(language)(word) or word).lower()


def in_dictionary(word: str, language: str) -> bool:
    return word.isprintable() and _dictionary(language)(word) is not None


def knows(language: str) -> bool:
    """Whether the language has a dictionary or a stemmer."""
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return language in SUPPORTED_LANGUAGES or _stemmer(language) is not str


def group_forms(
    keys: Sequence[frozenset[str]], used_alike: Callable[[int, int], bool] = lambda a, b: True
) -> Array:
    """For each word's keys, the place of its group's first word. Put common words first.

    A word joins a group through that first word, and not through any member, so that a chain of
    look-alikes cannot join two words.
    """
    heads = np.arange(len(keys), dtype=np.int32)
    heads_by_key = defaultdict[str, list[int]](list)
    for word, own in enumerate(keys):
        rivals = sorted({head for key in own for head in heads_by_key[key][:_MOST_RIVALS]})
        heads[word] = head = next((head for head in rivals if used_alike(head, word)), word)
        for key in own:
            if head not in heads_by_key[key][:_MOST_RIVALS]:
                heads_by_key[key].append(head)
    return heads


def used_as_forms(a: str, b: str, cosine: float, chance: float, language: str) -> bool:
    """Whether the vectors bear out two words that share a key.

    In little text even mouse and mice may lie far apart, so the dictionary's word needs less
    support than the stemmer's.
    """
    if cosine > chance or cosine <= 0:
        return cosine > chance
    lemmas = {lemma(word.lower().removesuffix("'s"), language) for word in (a, b)}
    return len(lemmas) == 1


def chance_cosine(unit: Array) -> float:
    """The cosine that two forms must pass: few pairs of random words do."""
    sample = unit[:: max(len(unit) // _CHANCE_SAMPLE, 1)]
    if len(sample) < 2:
        return 0
    cosines = (sample @ sample.T)[np.triu_indices(len(sample), 1)]
    return min(float(np.quantile(cosines, _CHANCE_QUANTILE)), _MOST_CHANCE)


def respelled(word: str) -> str:
    """One spelling for e-mail, email and Émail, or Łódź and Lodz; but not for we'll and well."""
    word = word.lower()
    return _without_accents(word if _CONTRACTION.search(word) else _joined(word))


def _joined(word: str) -> str:
    return word if word.isalpha() else _SEPARATORS.sub("", word) or word


def _without_accents(word: str) -> str:
    if word.isascii():
        return word
    decomposed = unicodedata.normalize("NFD", word).translate(_PLAIN_LETTERS)
    return unicodedata.normalize("NFC", _ACCENTS.sub("", decomposed))


def _english_adjectives(word: str) -> Iterator[str]:
    """The dictionary takes some comparatives (bigger) and adverbs (slowly) for base forms."""
    if word.endswith("er") and in_dictionary(superlative := f"{word[:-2]}est", "en"):
        if not in_dictionary(f"{word[:-2]}eth", "en"):  # "teachest" is an old form of a verb
            yield lemma(superlative, "en")
    elif word.endswith("ly") and len(word) >= _SHORTEST_ADVERB:
        yield f"{word[:-3]}y" if word.endswith("ily") else word[:-2]


def in_american_spelling(word: str) -> str:
    if not _MAY_BE_BRITISH.search(word):
        return word
    for pattern, replacement in _BRITISH:
        word = pattern.sub(replacement, word)
    return word


@cache
def _dictionary(language: str) -> Callable[[str], str | None]:
    from simplemma import strategies
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    if language not in SUPPORTED_LANGUAGES:
        return lambda word: None
    # Unpacked, a dictionary is far faster. English's takes 25 MB, and others up to 170.
    factory = strategies.LOW_MEMORY_DICTIONARY_FACTORY
    lookup = strategies.DictionaryLookupStrategy(
        strategies.DEFAULT_DICTIONARY_FACTORY if language == "en" else factory
    )
    return lambda word: lookup.get_lemma(word, language)


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    import Stemmer

    try:
        stemmer, turn = Stemmer.Stemmer({"nb": "no"}.get(language, language), 0), threading.Lock()
    except (KeyError, UnicodeError):
        return str

    def stem(word: str) -> str:
        with turn:  # a stemmer keeps its work in itself
            return str(stemmer.stemWord(word))

    return stem
