"""Telling a word's inflections and respellings from words that merely look like it.

There is no dictionary. English has a few rules of its own, and for every language a pair of
endings counts as an inflection if many stems in the vocabulary take both.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator

from rapidfuzz.distance import OSA, Prefix

from wordkin.query.core.cache import per_model
from wordkin.query.core.lexicon import Lexicon

_LEARN_FROM = 30_000  # the most frequent words
_SHORTEST_STEM = 3
_TELLING_STEM = 4  # shorter ones meet too many endings by chance
_LONGEST_ENDING = 3
_LEAST_STEMS = 5
_LEAST_SHARE = 0.2  # of the stems that take the rarer ending
_SHORTEST_TYPO = 6
_TYPO_RARITY = 50

_SEPARATORS = re.compile(r"(?<=[^\W\d])[-_. ']+|[-_. ']+(?=[^\W\d])")
_ACCENTS = re.compile("(?<=[a-zα-ω])[\u0300-\u036f]+")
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
_ENDING = re.compile(r"(.{2,}?)(ed|ing|ings|er|ers|est)")
_PLAIN_ENDINGS = {
    "s": "", "ly": "", "ness": "", "ies": "y", "ied": "y", "ier": "y", "iest": "y", "ily": "y",
    "iness": "y", "ves": "f", "ives": "ife", "ying": "ie", "bly": "ble", "ply": "ple",
    "ically": "ic", "men": "man",
}  # fmt: skip
_TAKES_ES = ("s", "x", "z", "ch", "sh", "o")
_SHORT_SYLLABLE = re.compile(r"[^aeiou]*[aeiou][^aeiouwxy]")  # car doubles its r: caring is care's


def variant_test(lexicon: Lexicon, word: str) -> Callable[[int], bool]:
    """Whether the entry with an id is a form of `word`, which need not be in the vocabulary."""
    plain, stems = _plain(word), _stems_by_ending(lexicon)
    bases, own_id = _english_bases(plain), lexicon.ids.get(word)

    def is_variant(other_id: int) -> bool:
        other = _plain(lexicon.entries[other_id])
        if other[:1] != plain[:1]:
            return False
        return (
            not bases.isdisjoint(_english_bases(other))
            or _share_a_paradigm(plain, other, stems)
            or (_one_slip_apart(plain, other) and _one_is_rare(lexicon, own_id, other_id))
        )

    return is_variant


def _plain(word: str) -> str:
    """Without case, accents, a possessive, or the marks between a compound's parts."""
    word = word.casefold().removesuffix("'s")
    if not word.isascii():
        word = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word)))
    return word if word.isalpha() else _SEPARATORS.sub("", word)


def _english_bases(word: str) -> set[str]:
    """The word and what it could be a form of, as spelt and in American spelling."""
    american = word
    for pattern, replacement in _BRITISH:
        american = pattern.sub(replacement, american)
    return {word, american, *_stripped(word), *_stripped(american)}


def _stripped(word: str) -> Iterator[str]:
    for ending, restored in _PLAIN_ENDINGS.items():
        base = word.removesuffix(ending) + restored
        if word.endswith(ending) and len(base) >= _SHORTEST_STEM:
            yield base
    if word.endswith("es") and word[:-2].endswith(_TAKES_ES) and len(word) > 3:
        yield word[:-2]
    if match := _ENDING.fullmatch(word):
        stem = match[1]
        yield stem + "e"
        if stem[-1] == stem[-2] and len(stem) > _SHORTEST_STEM:
            yield stem[:-1]
        if not _SHORT_SYLLABLE.fullmatch(stem) and (len(stem) > 2 or match[2] == "ing"):
            yield stem


def _share_a_paradigm(a: str, b: str, stems: dict[str, set[str]]) -> bool:
    shared = Prefix.similarity(a, b)
    if shared < _SHORTEST_STEM or not (a + b).isalpha():
        return False
    first, second = (stems.get(word[shared - 1 :], set()) for word in (a, b))
    both = len(first & second)
    return both >= max(_LEAST_STEMS, _LEAST_SHARE * min(len(first), len(second)))


@per_model
def _stems_by_ending(lexicon: Lexicon) -> dict[str, set[str]]:
    """Each ending starts with its stem's last letter, so bake/baked says nothing of car/card."""
    stems = defaultdict[str, set[str]](set)
    for word in map(_plain, lexicon.entries[:_LEARN_FROM]):
        for cut in range(max(_TELLING_STEM, len(word) - _LONGEST_ENDING), len(word) + 1):
            stems[word[cut - 1 :]].add(word[:cut])
    return {ending: taking for ending, taking in stems.items() if len(taking) >= _LEAST_STEMS}


def _one_slip_apart(a: str, b: str) -> bool:
    return min(len(a), len(b)) >= _SHORTEST_TYPO and (a + b).isalpha() and OSA.distance(a, b) == 1


def _one_is_rare(lexicon: Lexicon, a: int | None, b: int) -> bool:
    """Words of like frequency, such as `sulfate` and `sulfite`, are two words."""
    if a is None:
        return True
    rarer, commoner = sorted(lexicon.probabilities[[a, b]])
    return bool(commoner >= _TYPO_RARITY * rarer)
