"""Running a sentence encoder on single words."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from wordkin.arrays import Array, spans, unit
from wordkin.errors import InputError, import_extra
from wordkin.pipeline.prior import bert

TOKENIZER, POOLING = "tokenizer.json", "1_Pooling/config.json"
LAYOUTS = (("onnx/model.onnx",), ("model.onnx",), (bert.WEIGHTS, bert.CONFIG))  # the best first
NEEDED = f"{TOKENIZER}, with onnx/model.onnx or else {bert.WEIGHTS} and {bert.CONFIG}"
_MOST_PIECES = 32  # of a word; the rest is cut off
_PIECES_PER_RUN = 512


def encoder_files(folder: Path) -> list[Path]:
    """All that decide its vectors, the network first. Empty if the folder holds no encoder."""
    for layout in LAYOUTS:
        needed = [folder / name for name in (*layout, TOKENIZER)]
        if all(file.is_file() for file in needed):
            optional = [folder / f"{layout[0]}_data", folder / POOLING]
            return needed + [file for file in optional if file.is_file()]
    return []


class Encoder:
    """Each call keeps to one thread, and several may run at once."""

    def __init__(self, folder: Path, name: str) -> None:
        onnxruntime = import_extra("onnxruntime", "prior")
        tokenizers = import_extra("tokenizers", "prior")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        self._name = name
        try:
            tokenizer = tokenizers.Tokenizer.from_file(folder / TOKENIZER)
            tokenizer.padding, tokenizer.truncation = None, tokenizers.Truncation(_MOST_PIECES)
            self._tokenizer = tokenizer.compile()
            network = encoder_files(folder)[0]
            graph, self._weights = (
                (network, {}) if network.suffix == ".onnx" else bert.load_bert(folder)
            )
            self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
            self._first_piece_only = _pools_first_piece(folder / POOLING)
        except Exception as error:  # onnxruntime's errors have no base class of their own
            raise self._unusable(error) from error

    def __call__(self, words: Sequence[str]) -> Array:
        """Unit vectors. Words of equally many pieces run together, so nothing is padded."""
        pieces = [self._tokenizer.encode(word).ids for word in words]
        lengths, vectors = np.array(list(map(len, pieces))), dict[int, Array]()
        for length in np.unique(lengths[lengths > 0]):
            alike = np.flatnonzero(lengths == length)
            for span in spans(len(alike), _PIECES_PER_RUN // length):
                batch = np.array([pieces[word] for word in alike[span]], np.int64)
                vectors.update(zip(alike[span], self._run(batch), strict=True))
        nothing = np.zeros_like(self._run(np.zeros((1, 1), np.int64))[0])
        return unit(np.array([vectors.get(word, nothing) for word in range(len(words))]))

    def _run(self, pieces: Array) -> Array:
        known = {
            "input_ids": pieces,
            "attention_mask": np.ones_like(pieces),
            "token_type_ids": np.zeros_like(pieces),
            **self._weights,
        }
        wanted = {given.name for given in self._session.get_inputs()}
        try:
            states: Array = self._session.run(None, {n: known[n] for n in wanted & set(known)})[0]
        except Exception as error:
            raise self._unusable(error) from error
        if states.ndim == 2:  # the graph has pooled them
            return states
        return states[:, 0] if self._first_piece_only else np.asarray(states.mean(axis=1))

    def _unusable(self, error: Exception) -> InputError:
        return InputError(f"The prior {self._name} cannot be run as a text encoder: {error}")


def _pools_first_piece(settings: Path) -> bool:
    """sentence-transformers says how it pools. Most encoders take the mean."""
    return settings.is_file() and bool(
        json.loads(settings.read_bytes()).get("pooling_mode_cls_token")
    )
