"""Each language's function words.

English has a list of its own, as the library's holds over a thousand words, most of them no
function words. Models' text vectors depend on these lists, so the library's version is pinned.
"""

from functools import cache

import stop_words as library

from wordkin.text.patterns import ELIDED
from wordkin.text.tokenizer import Tokenizer

BY_CLASS = {
    "determiners": "a an the this that these those each every either neither some any no all both"
    " few many much more most less least several such other another enough own same",
    "pronouns": "i me my mine myself we us our ours ourselves you your yours yourself yourselves"
    " he him his himself she her hers herself it its itself they them their theirs themselves"
    " anybody anyone anything everybody everyone everything nobody none nothing somebody someone"
    " something",
    "question words": "who whom whose which what when where why how whoever whatever whichever"
    " whenever wherever",
    "prepositions": "about above across after against along amid among around as at before behind"
    " below beneath beside besides between beyond by despite down during except for from in inside"
    " into of off on onto out outside over per since through throughout till to toward towards"
    " under until up upon via with within without",
    "conjunctions": "and but or nor so yet although though because if unless whereas whether while"
    " than",
    "auxiliaries": "am is are was were be been being do does did doing have has had having can"
    " cannot could may might must shall should will would ought",
    "contractions": "aren't can't couldn't didn't doesn't don't hadn't hasn't haven't isn't"
    " shouldn't wasn't weren't won't wouldn't i'm i've i'd i'll you're you've you'd you'll he's"
    " she's it's we're we've we'll they're they've they'll that's there's what's let's",
    "adverbs": "not also again ever here there then thus therefore however just only too very",
}

ENGLISH = frozenset(word for words in BY_CLASS.values() for word in words.split())

_TURKISH_MISREAD = str.maketrans("þýð", "şığ")  # the library's list was decoded as Latin-1


def has_list(language: str) -> bool:
    return language in library.LANGUAGE_MAPPING


def codes_by_name() -> dict[str, str]:
    return {name: code for code, name in library.LANGUAGE_MAPPING.items()}


@cache
def of_language(language: str) -> frozenset[str]:
    """Spelled as the language's tokens are. One without a list gets English's."""
    if language == "en" or not has_list(language):
        return ENGLISH
    words = [*library.get_stop_words(language), *(f"{w}'" for w in ELIDED.get(language, ()))]
    if language == "tr":
        words = [word.translate(_TURKISH_MISREAD) for word in words]
    return frozenset(map(Tokenizer(language=language).entry, words))
