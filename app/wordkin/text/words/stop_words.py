"""Stop lists: the English closed-class words, or a user's file."""

import re
from pathlib import Path

from wordkin.errors import InputError
from wordkin.text.files.sources import read_text

_BY_CLASS = {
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

ENGLISH = frozenset(word for words in _BY_CLASS.values() for word in words.split())

_COMMENT = re.compile(r"(?m)(^[ \t]*[#|]|\s[#|]\s).*")  # Snowball's lists comment with a bar
_WORD = re.compile(r'[^\s,;|"“”\[\]]+')
_IN_SINGLE_QUOTES = re.compile(r"^['‘](.+)['’]$")


def read_stop_words(path: Path, encoding: str | None = None) -> list[str]:
    """Words between spaces, commas, semicolons or line ends, in quotes or not."""
    text = _COMMENT.sub("", read_text(path, encoding or "utf-8"))
    words = [_IN_SINGLE_QUOTES.sub(r"\1", word) for word in _WORD.findall(text)]
    if not words:
        raise InputError(f"{path} holds no stop words. To drop none, use --stop-words none.")
    return words
