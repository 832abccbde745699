"""An encoder's tokenizer, transformer and head, at the level of token ids."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

import numpy as np

from wordkin.arrays import Array, spans
from wordkin.encoder.files import EncoderFiles, Pooling
from wordkin.errors import InputError

Result = TypeVar("Result")

_BATCH_TOKENS = 256  # more would outgrow the processor's cache
_POOLINGS: dict[Pooling, Callable[[Array, int], Array]] = {  # of the states from position `first`
    "cls": lambda states, first: states[0],
    "max": lambda states, first: states.max(axis=0),
    "mean": lambda states, first: states.mean(axis=0),
    "mean_sqrt_len_tokens": lambda states, first: states.sum(axis=0) / len(states) ** 0.5,
    "weightedmean": lambda states, first: np.average(states, 0, first + 1 + np.arange(len(states))),
    "lasttoken": lambda states, first: states[-1],
}


class Input(NamedTuple):
    ids: list[int]
    types: list[int]


class Template:
    """The special tokens around one text or a pair, as in [CLS] A [SEP] B [SEP]."""

    def __init__(self, tokenizer: Any, texts: int) -> None:
        probe = tokenizer.encode(*["a"] * texts)
        # Each slot is a special token with its type, or else None with the type of a text.
        self._slots: list[tuple[int | None, int]] = []
        last = None
        for id, type, text in zip(probe.ids, probe.type_ids, probe.sequence_ids, strict=True):
            if text is None or text != last:
                self._slots.append((id if text is None else None, type))
            last = text
        self.size = len(self._slots) - texts
        self.before = [id for id, _ in self._slots].index(None)

    def __call__(self, *texts: list[int]) -> Input:
        filled, remaining = Input([], []), iter(texts)
        for id, type in self._slots:
            ids = next(remaining) if id is None else [id]
            filled.ids.extend(ids)
            filled.types.extend([type] * len(ids))
        return filled


def windows(tokens: int, size: int) -> list[slice]:
    """As few as hold all tokens, and of about one length. An empty text has one, which is empty."""
    count = -(-tokens // size)
    return list(spans(tokens, -(-tokens // count))) if tokens else [slice(0, 0)]


class Network:
    """Several threads may use one at once."""

    def __init__(self, files: EncoderFiles) -> None:
        import onnxruntime
        from safetensors.numpy import load
        from tokenizers import Tokenizer

        self.settings = files.settings
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # Threads over batches scale better than threads within one, and never spin.
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        try:
            self.tokenizer = Tokenizer.from_buffer(files.tokenizer.tobytes())
            graph = files.graph.tobytes()
            self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors have no base class of their own
            raise self.unusable(error) from error
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.tokenizer.encode_special_tokens = True  # a "[SEP]" in a user's text is text
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._dense = load(files.dense.tobytes())

    def tokenize(self, text: str) -> Any:
        """The tokenizers library's Encoding, without special tokens."""
        text = text.encode(errors="replace").decode()  # it takes no lone surrogate
        if self.settings.lower_case:
            text = text.replace("İ", "i").lower()  # the one letter whose lower case is longer
        return self.tokenizer.encode(text, add_special_tokens=False)

    def run(
        self, inputs: Sequence[Input], keep: Callable[[Array], Result], threads: int
    ) -> list[Result]:
        """`keep(states)` of each input. A batch holds inputs of one length, so none is padded."""

        def run_batch(numbers: list[int]) -> list[tuple[int, Result]]:
            states = self._states([inputs[number] for number in numbers])
            return list(zip(numbers, map(keep, states), strict=True))

        batches = list(_batches(inputs))
        if min(threads, len(batches)) > 1:
            with ThreadPoolExecutor(threads) as pool:
                done = list(pool.map(run_batch, batches))
        else:
            done = list(map(run_batch, batches))
        kept = dict(pair for batch in done for pair in batch)
        return [kept[number] for number in range(len(inputs))]

    def head(self, states: Array, first: int = 0) -> Array:
        """One input's states from position `first` on, pooled and put through the dense layers."""
        pooled = [_POOLINGS[mode](states[first:], first) for mode in self.settings.pooling]
        vector = np.concatenate(pooled, dtype=np.float32)
        for number, activation in enumerate(self.settings.activations):
            vector = self._dense[f"{number}.weight"] @ vector + self._dense[f"{number}.bias"]
            if activation == "Tanh":
                vector = np.tanh(vector)
        return vector[: self.settings.truncate_dim]

    def unusable(self, cause: object) -> InputError:
        return InputError(f"{self.settings.name} cannot be run as a text encoder: {cause}")

    def _states(self, batch: list[Input]) -> Array:
        """Shape (inputs, tokens, width)."""
        ids, types = np.array(batch, np.int64).swapaxes(0, 1)
        empty = not ids.size  # a tokenizer with no special tokens gave none for these texts
        if empty:
            ids = types = np.zeros((len(batch), 1), np.int64)
        known = {"input_ids": ids, "token_type_ids": types, "attention_mask": np.ones_like(ids)}
        try:
            states: Array = self._session.run(None, {name: known[name] for name in self._inputs})[0]
        except Exception as error:
            raise self.unusable(error) from error
        if states.ndim == 2:  # the graph has pooled them, or classified the pair
            states = np.repeat(states[:, None], ids.shape[1], axis=1)
        return np.zeros_like(states) if empty else states


def _batches(inputs: Sequence[Input]) -> Iterator[list[int]]:
    by_length = defaultdict[int, list[int]](list)
    for number, one in enumerate(inputs):
        by_length[len(one.ids)].append(number)
    for length, numbers in sorted(by_length.items(), reverse=True):  # threads then end together
        for span in spans(len(numbers), max(1, _BATCH_TOKENS // max(length, 1))):
            yield numbers[span]
