"""Cutting and joining a text's tokens, so that they meet another text's however each is typed."""

from collections.abc import Iterator

from wordkin.query.core.loaded_model import LoadedModel
from wordkin.text.compounds import part_tokens, parts
from wordkin.text.forms import respelled
from wordkin.text.language import Language
from wordkin.text.tokenizer import Token

_LONGEST_RUN = 4  # words, as in "state of the art"
_MOST_PARTS = 8
_LONGEST_JOINED = 40  # characters


def telling_parts(language: Language, word: str) -> list[str]:
    """A compound's parts, without the "of" of "state-of-the-art" or the "e" of "e-mail"."""
    first = parts(word)[:_MOST_PARTS]
    return [part for part in first if len(part) > 1 and not language.is_function_word(part)]


def runs_from(text: str, tokens: list[Token], first: int) -> Iterator[tuple[Token, int]]:
    """A token with the next that only space parts from it, as one token and the place after."""
    run = tokens[first]
    for after, token in enumerate(tokens[first + 1 : first + _LONGEST_RUN], first + 2):
        if not text[run.end : token.start].isspace():
            break
        run = Token(f"{run.word} {token.word}", run.start, token.end)
        yield run, after


def runs(text: str, tokens: list[Token]) -> list[str]:
    found = (run.word for first in range(len(tokens)) for run, _ in runs_from(text, tokens, first))
    return list(dict.fromkeys(found))


def spells(language: Language, run: str, word: str) -> bool:
    """Whether words with spaces are this word: "log in" is login, but "a way" is not away."""
    solid_by_chance = language.is_function_word(word) or language.is_function_word(run.split()[0])
    if solid_by_chance and not parts(word):
        return False
    return not language.form_keys(run).isdisjoint(language.form_keys(word))


class Counterpart:
    """The words of a text, for which other texts are cut and joined."""

    def __init__(self, model: LoadedModel, tokens: list[Token]) -> None:
        self._tokenizer, self._language = model.tokenizer, model.language
        words = {token.word for token in tokens}
        self._keys = {key for word in words for key in self._language.form_keys(word)}
        self._solid = {respelled(word): word for word in sorted(words, key=len)}
        self._beginnings = {
            solid[:end]
            for word in words
            if len(word) <= _LONGEST_JOINED
            for solid in (word, respelled(word))
            for end in range(1, len(solid))
        }

    def cut(self, text: str, tokens: list[Token]) -> list[Token]:
        """COVID-19 in its parts, if the counterpart has covid and lacks the whole."""
        cut = []
        for token in tokens:
            if token.word.isalnum() or not self._has_only_a_part_of(token.word):
                cut.append(token)
            else:
                cut += part_tokens(self._tokenizer, text, token) or [token]
        return cut

    def join(self, text: str, tokens: list[Token]) -> list[Token]:
        """The two words "e mail" as one token, if the counterpart has e-mail or email."""
        joined, done = [], 0
        for first in [n for n, token in enumerate(tokens) if token.word in self._beginnings]:
            longest_first = reversed(list(runs_from(text, tokens, first)))
            found = next((found for found in longest_first if self._is_spelt(found[0].word)), None)
            if found and first >= done:
                joined += [*tokens[done:first], found[0]]
                done = found[1]
        return joined + tokens[done:]

    def _has(self, word: str) -> bool:
        return not self._keys.isdisjoint(self._language.form_keys(word))

    def _has_only_a_part_of(self, word: str) -> bool:
        return any(map(self._has, telling_parts(self._language, word))) and not self._has(word)

    def _is_spelt(self, run: str) -> bool:
        word = self._solid.get(respelled(run))
        return word is not None and word != run and spells(self._language, run, word)


def cut_alike(model: LoadedModel, texts: list[str], tokens: list[list[Token]]) -> list[list[Token]]:
    """Two texts' tokens, each cut and then joined for the other."""
    for step in (Counterpart.cut, Counterpart.join):
        others = [Counterpart(model, side) for side in reversed(tokens)]
        tokens = list(map(step, others, texts, tokens))
    return tokens
