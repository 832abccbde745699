"""Sentence encoders and cross-encoders.

A text's result never depends on the texts that it is sent with. Text that is too long for the
network is cut into windows, and all of them count.
"""

from collections.abc import Callable, Sequence
from itertools import islice
from threading import Lock
from typing import Any, NamedTuple, Self, cast
from weakref import WeakValueDictionary

import numpy as np

from wordkin.arrays import Array, unit
from wordkin.encoder.files import EncoderFiles, Role
from wordkin.encoder.network import Input, Network, Template, windows

_loaded = WeakValueDictionary[tuple[type, str], "_Loadable"]()
_loading = Lock()


class TokenStates(NamedTuple):
    offsets: Array  # (tokens, 2): each token's start and end in its text, in code points
    states: Array  # (tokens, width)
    vector: Array  # the whole text's, as `encode` gives it


class _Loadable:
    def __init__(self, files: EncoderFiles) -> None:
        self.id, self.name = files.settings.id, files.settings.name
        self._network = Network(files)

    @classmethod
    def load(cls, files: EncoderFiles) -> Self:
        """One instance a process, for as long as any model uses it."""
        key = cls, files.settings.id
        with _loading:
            loaded = _loaded[key] = _loaded.get(key) or cls(files)
        return cast(Self, loaded)


class Encoder(_Loadable):
    def __init__(self, files: EncoderFiles) -> None:
        super().__init__(files)
        self._template = Template(self._network.tokenizer, 1)
        self.dim = len(self._network.run([self._template([])], self._network.head, 1)[0])

    def encode(self, texts: Sequence[str], role: Role = "text", threads: int = 1) -> Array:
        """Unit vectors in float32, shape (texts, dim). A long text has the mean of its windows'."""
        network, prompt = self._network, self._prompt(role)
        cut = [self._windows(prompt, network.tokenize(text)) for text in texts]
        flat = [one for inputs in cut for one in inputs]
        pooled = iter(network.run(flat, self._pooling(prompt), threads))
        vectors = np.zeros((len(texts), self.dim), np.float32)
        for vector, inputs in zip(vectors, cut, strict=True):
            vector += sum(islice(pooled, len(inputs)))
        return unit(vectors)

    def token_states(self, texts: Sequence[str], threads: int = 1) -> list[TokenStates]:
        """The last layer's state of each token, in its context. Special tokens are left out."""
        network, prompt, template = self._network, self._prompt("text"), self._template
        tokens = list(map(network.tokenize, texts))
        cut = [self._windows(prompt, one) for one in tokens]
        first, after = template.before + len(prompt), template.size - template.before
        inputs = [one for inputs in cut for one in inputs]
        pool = self._pooling(prompt)
        read = iter(
            network.run(inputs, lambda all: (all[first : len(all) - after], pool(all)), threads)
        )
        found = []
        for one, own in zip(tokens, cut, strict=True):
            states, pooled = zip(*islice(read, len(own)), strict=True)
            offsets = np.array(one.offsets, np.int64).reshape(-1, 2)
            vector = unit(np.sum(pooled, axis=0))
            found.append(TokenStates(offsets, np.concatenate(states)[: len(one)], vector))
        return found

    def token_count(self, text: str) -> int:
        return len(self._network.tokenize(text))

    def _pooling(self, prompt: list[int]) -> Callable[[Array], Array]:
        network, first = self._network, self._template.before + len(prompt)
        skipped = first if prompt and not network.settings.pools_prompt else 0
        return lambda states: network.head(states, min(skipped, len(states) - 1))

    def _prompt(self, role: Role) -> list[int]:
        prompt = self._network.settings.prompts.get(role, "").rstrip()
        return list(self._network.tokenize(prompt).ids) if prompt else []

    def _windows(self, prompt: list[int], tokens: Any) -> list[Input]:
        ids, room = tokens.ids, self._network.settings.max_tokens - self._template.size
        return [self._template(prompt + ids[at]) for at in windows(len(ids), room - len(prompt))]


class CrossEncoder(_Loadable):
    def __init__(self, files: EncoderFiles) -> None:
        super().__init__(files)
        self._template = Template(self._network.tokenizer, 2)
        (scores,) = self._network.run([self._template([], [])], self._network.head, 1)
        if len(scores) != 1:
            raise self._network.unusable(f"a reranker gives one score a pair, not {len(scores)}")

    def score(self, query: str, passages: Sequence[str], threads: int = 1) -> Array:
        """Logits of relevance, shape (passages,).

        A long passage scores as its best window, and a long query as the mean of its windows.
        """
        network = self._network
        room, asked = network.settings.max_tokens - self._template.size, network.tokenize(query).ids
        parts = [asked[at] for at in windows(len(asked), room // 2)]
        cut = [
            [self._template(part, ids[at]) for at in windows(len(ids), room - len(part))]
            for ids in (network.tokenize(passage).ids for passage in passages)
            for part in parts
        ]
        logits = iter(network.run([one for pairs in cut for one in pairs], network.head, threads))
        best = [np.max(list(islice(logits, len(pairs)))) for pairs in cut]
        return np.asarray(np.array(best, np.float32).reshape(-1, len(parts)).mean(axis=1))
