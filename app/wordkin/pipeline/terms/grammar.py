"""What a noun phrase looks like, told from function words alone, so that no tagger is needed."""

from collections.abc import Sequence

import numpy as np

from wordkin.arrays import Array
from wordkin.text.forms import in_dictionary, lemma
from wordkin.text.language import Language
from wordkin.text.stop_words import BY_CLASS
from wordkin.text.terms import singular

# A word's roles, as bits.
CONTENT = 1  # may stand anywhere in a term
LINK = 2  # may stand inside one, as in "angle of attack"
OPENS = 4  # a noun phrase is likely to follow
CLOSES = 8  # a noun phrase may end before it

_LINKS = {
    "en": "of",
    "fr": "de d' du des à au aux en la l'",
    "es": "de del en la",
    "pt": "de do da dos das em",
    "it": "di d' del della dell' dei degli delle a",
    "ca": "de d' del dels la l'",
    "ro": "de",
}
_LONGEST_NOUN_IN_LY = 6  # supply is no adverb
# As a first word, these point at a thing or judge it, and seldom name it.
_VAGUE = (
    "one two three four five six seven eight nine ten first second third last next previous "
    "following preceding former latter existing current present new old additional further "
    "extra various different similar certain particular specific given specified respective "
    "relevant appropriate suitable proper correct necessary possible available important main "
    "major good better best bad great big small large little slight high higher low lower "
    "maximum minimum max min whole entire single multiple usual typical actual"
)
_ADVERBS = "later earlier ago away apart together instead alone already"
_POSSESSIVES = "my our your his her its their"


def _english(*classes: str) -> frozenset[str]:
    return frozenset(word for name in classes for word in BY_CLASS[name].split())


# A verb follows "to" and "that", and its object begins with a determiner or a pronoun.
_ENGLISH_OPENERS = (
    _english("determiners", "prepositions") - {"to", "that", "more", "most", "less", "least"}
) | set(_POSSESSIVES.split())
VAGUE_WORDS = frozenset(_VAGUE.split())
_ENGLISH_OBJECTS = _english("determiners", "pronouns") - {"that", "such"}


def roles_of(words: Sequence[str], eligible: Array, language: Language) -> Array:
    """Only `eligible` words can be content."""
    links, english = _LINKS.get(language.code, "").split(), language.code == "en"
    roles = np.zeros(len(words), np.uint8)
    for id, word in enumerate(words):
        if language.is_function_word(word):
            word = word.lower()
            opens = not english or word in _ENGLISH_OPENERS
            closes = not (english and word in _ENGLISH_OBJECTS)
            roles[id] = LINK * (word in links) + OPENS * opens + CLOSES * closes
        elif eligible[id] and (word.isalpha() or any(map(str.isalpha, word))):
            roles[id] = CONTENT
    return roles


def is_doubtful(content: Sequence[str], is_name: bool, language: Language) -> bool:
    """Whether these content words are more likely a formula or a free phrase than a term."""
    if any(len(word.encode()) <= 2 for word in content):  # "sin φ", but no Chinese word
        return True
    is_free = content[0].lower() in VAGUE_WORDS or any(word.endswith("'s") for word in content)
    return language.code == "en" and is_free and not is_name


def can_be_noun_phrase(words: Sequence[str], language: Language) -> bool:
    """English ones end in no participle, adverb or possessive: "value returned", "the user's"."""
    if language.code != "en":
        return True
    last = words[-1].lower()
    if last.endswith("ly"):
        return not in_dictionary(last[:-2], "en") or len(last) <= _LONGEST_NOUN_IN_LY
    is_participle = last.endswith(("ed", "en")) and lemma(last, "en") != singular(last, "en")
    return not (is_participle or last.endswith("'s") or last in _ADVERBS.split())
