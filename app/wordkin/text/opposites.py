"""The marks by which a language sets two words against each other."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

_SHORTEST_ROOT = 3


class Marks(NamedTuple):
    """Words between spaces. `contrary` has pairs of prefixes, such as over/under."""

    ands: str = ""
    ors: str = ""
    negating: str = ""
    contrary: str = ""
    versus: str = ""
    frames: str = ""  # as in "both X and Y"
    aliases: str = ""  # as in "X, also called Y"


_LEARNED = "hyper/hypo micro/macro homo/hetero endo/exo mono/poly inter/intra pre/post pro/anti"
_ROMANCE = f"{_LEARNED} in/ex im/ex"
_MARKS = {
    "en": Marks(
        "and to",
        "or",
        "un in im il ir non non- dis anti anti- a de mis counter",
        f"{_ROMANCE} in/de en/de in/out over/under up/down on/off sub/super pre-/post- pro-/anti-",
        "nor versus vs than but not",
        "both either between from whether",
        "called known termed aka i.e",
    ),
    "de": Marks(
        "und bis",
        "oder noch",
        "un in nicht nicht- miss anti",
        f"{_LEARNED} ein/aus auf/ab über/unter",
    ),
    "nl": Marks("en tot", "of noch", "on in niet- mis anti", f"{_LEARNED} in/uit over/onder"),
    "sv": Marks("och till", "eller", "o icke- miss anti", f"{_LEARNED} in/ut över/under"),
    "da": Marks("og til", "eller", "u ikke- mis anti", f"{_LEARNED} ind/ud over/under"),
    "fr": Marks("et", "ou ni", "in im il ir non- dé dés mal anti", _ROMANCE),
    "es": Marks("y e", "o u ni", "in im i ir des anti", _ROMANCE),
    "pt": Marks("e", "ou nem", "in im i ir des anti não-", _ROMANCE),
    "it": Marks("e ed", "o né", "in im il ir dis anti", _ROMANCE),
    "ca": Marks("i", "o ni", "in im ir des anti", _ROMANCE),
    "pl": Marks("i", "lub albo czy ani", "nie anty bez"),
    "cs": Marks("a", "nebo či ani", "ne anti bez"),
    "ru": Marks("и", "или либо", "не без бес анти"),
    "uk": Marks("і й та", "або чи", "не без анти"),
    "tr": Marks("ve ile", "veya"),
    "fi": Marks("ja", "tai vai", "epä"),
    "hi": Marks("और तथा", "या"),
    "zh": Marks("和 与 與", "或", "不 非 无 無"),
}


def marks_of(language: str) -> Marks:
    return _MARKS.get(language, Marks())


def negated_pairs(ids: Mapping[str, int], marks: Marks) -> Iterator[tuple[int, int]]:
    """Words that a prefix sets against each other: fair and unfair, import and export."""
    swaps = [(prefix, "") for prefix in marks.negating.split()]
    swaps += [pair.partition("/")[::2] for pair in marks.contrary.split()]
    prefixes = tuple(prefix for prefix, _ in swaps)
    for word in (word for word in ids if word.startswith(prefixes)):
        for prefix, contrary in swaps:
            root = word.removeprefix(prefix)
            if _SHORTEST_ROOT <= len(root) < len(word) and contrary + root in ids:
                yield ids[word], ids[contrary + root]
