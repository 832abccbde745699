"""Princeton's WordNet, read from its database files as wndb(5) and morphy(7) describe them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_FILE_OF = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}
_ONE_STEP = {"@", "~", "&"}  # broader, narrower, and an adjective's near synonyms
_ANTONYM, _SIMILAR = "!", "&"
_DETACHMENTS = {
    "noun": {"s": [""], "ses": ["s"], "xes": ["x"], "zes": ["z"], "ches": ["ch"], "shes": ["sh"]}
    | {"men": ["man"], "ies": ["y"]},
    "verb": {"s": [""], "ies": ["y"], "es": ["e", ""], "ed": ["e", ""], "ing": ["e", ""]},
    "adj": {"er": ["e", ""], "est": ["e", ""]},
    "adv": {},
}
_EVERYDAY_USES = 20  # in WordNet's tagged texts


class _Pointer(NamedTuple):
    symbol: str
    synset: tuple[str, str]
    source: int  # places of words in the two synsets, from 0
    target: int


class WordNet:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lemmas, self._irregular = defaultdict(set), defaultdict(set)
        self.synonyms, self.antonyms, self.linked = (defaultdict(set) for _ in range(3))
        self.opposed, self.parents = defaultdict(set), defaultdict(set)  # words; and synsets
        synsets = {key: rest for part in _DETACHMENTS for key, *rest in self._synsets(part)}

        def along(keys: list[tuple[str, str]], *symbols: str) -> list[tuple[str, str]]:
            return [p.synset for key in keys for p in synsets[key][1] if p.symbol in symbols]

        for key, (words, pointers) in synsets.items():
            self._lemmas[key[0]].update(words)
            # Indirect antonyms too: damp is like wet, which is against dry, which is like arid.
            against = along([key, *along([key], _SIMILAR)], _ANTONYM)
            opposed = [w for other in against + along(against, _SIMILAR) for w in synsets[other][0]]
            near = [w for p in pointers if p.symbol in _ONE_STEP for w in synsets[p.synset][0]]
            for word in words:
                self.synonyms[word].update(words)
                self.linked[word].update(words, near)
                self.opposed[word].update(opposed)
                self.parents[word].update(along([key], "@", "@i"))
            for pointer in (p for p in pointers if p.symbol == _ANTONYM):
                self.antonyms[words[pointer.source]].add(synsets[pointer.synset][0][pointer.target])
        for part in _DETACHMENTS:
            for form, *bases in map(str.split, self._lines(f"{part}.exc")):
                self._irregular[form].update(bases)

    def bases(self, word: str) -> set[str]:
        """The word, and each lemma that it may be a form of."""
        word = word.removesuffix("'s")
        regular = {
            base
            for part, rules in _DETACHMENTS.items()
            for ending in filter(word.endswith, rules)
            for base in (word.removesuffix(ending) + restored for restored in rules[ending])
            if len(base) > 2 and base in self._lemmas[part]
        }
        return {word, *regular, *self._irregular.get(word, ())}

    def held_out_words(self) -> list[str]:
        """Half of the everyday words. No pair with one of them is fitted on."""
        return self.everyday_words()[::2]

    def everyday_words(self) -> list[str]:
        """Much-used base forms of four letters or more."""
        uses = Counter[str]()
        for sense, _, count in map(str.split, self._lines("cntlist.rev")):
            uses[sense.partition("%")[0]] += int(count)
        common = (word for word, count in uses.items() if count >= _EVERYDAY_USES)
        return sorted(w for w in common if len(w) > 3 and w.isalpha() and self.bases(w) == {w})

    def _synsets(self, part: str) -> Iterator[tuple[tuple[str, str], list[str], list[_Pointer]]]:
        for line in self._lines(f"data.{part}"):
            if line.startswith(" "):  # the licence
                continue
            offset, _, _, size, *rest = line.split()
            fields = iter(rest)
            words = [(next(fields), next(fields))[0] for _ in range(int(size, 16))]
            pointers = [_pointer(fields) for _ in range(int(next(fields)))]
            yield (part, offset), [word.partition("(")[0].lower() for word in words], pointers

    def _lines(self, name: str) -> list[str]:
        return (self._folder / name).read_text(encoding="utf-8").splitlines()


def _pointer(fields: Iterator[str]) -> _Pointer:
    symbol, offset, part, places = (next(fields) for _ in range(4))
    source, target = bytes.fromhex(places)
    return _Pointer(symbol, (_FILE_OF[part], offset), source - 1, target - 1)
