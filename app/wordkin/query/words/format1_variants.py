"""What `exclude_variants` leaves out in a model of format 1, whose lists may never change.

English has a few rules, and in any language two endings count as inflections if many stems take
both. Everything else asks `core.forms`.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from rapidfuzz.distance import Prefix

from wordkin.query.core.cache import per_model
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.text.forms import in_american_spelling, respelled

_LEARN_FROM = 30_000  # the most frequent words
_SHORTEST_STEM = 3
_TELLING_STEM = 4  # shorter ones meet too many endings by chance
_LONGEST_ENDING = 3
_LEAST_STEMS = 5
_LEAST_SHARE = 0.2  # of the stems that take the rarer ending

_ENDING = re.compile(r"(.{2,}?)(ed|ing|ings|er|ers|est)")
_PLAIN_ENDINGS = {
    "s": "", "ly": "", "ness": "", "ies": "y", "ied": "y", "ier": "y", "iest": "y", "ily": "y",
    "iness": "y", "ves": "f", "ives": "ife", "ying": "ie", "bly": "ble", "ply": "ple",
    "ically": "ic", "men": "man",
}  # fmt: skip
_TAKES_ES = ("s", "x", "z", "ch", "sh", "o")
_SHORT_SYLLABLE = re.compile(r"[^aeiou]*[aeiou][^aeiouwxy]")  # car doubles its r: caring is care's


def form_test(model: LoadedModel, word: str) -> Callable[[int], bool]:
    """Whether the entry with an id is a form of `word`, which need not be in the vocabulary."""
    own, stems = plain(word), _stems_by_ending(model)
    bases = _english_bases(own)

    def is_form(other_id: int) -> bool:
        other = plain(model.entries[other_id])
        if other[:1] != own[:1]:
            return False
        return not bases.isdisjoint(_english_bases(other)) or _share_a_paradigm(own, other, stems)

    return is_form


def plain(word: str) -> str:
    """Without case, accents, a possessive, or the marks between a compound's parts."""
    return respelled(word.casefold().removesuffix("'s"))


def _english_bases(word: str) -> set[str]:
    """The word and what it could be a form of, as spelt and in American spelling."""
    american = in_american_spelling(word)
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
def _stems_by_ending(model: LoadedModel) -> dict[str, set[str]]:
    """Each ending starts with its stem's last letter, so bake/baked says nothing of car/card."""
    stems = defaultdict[str, set[str]](set)
    for word in map(plain, model.entries[:_LEARN_FROM]):
        for cut in range(max(_TELLING_STEM, len(word) - _LONGEST_ENDING), len(word) + 1):
            stems[word[cut - 1 :]].add(word[:cut])
    return {ending: taking for ending, taking in stems.items() if len(taking) >= _LEAST_STEMS}
