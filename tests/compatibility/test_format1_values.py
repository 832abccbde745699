"""Values that format 1 models keep, where a later model's rules differ.

format1_values.json holds what release 1.0 answered.
"""

import json
import shutil
from pathlib import Path

import pytest

import wordkin

HERE = Path(__file__).parent
TEXTS = [
    "The Cat and the dog.",
    "Die Katze, l'eau: see https://example.org/tea 🎉 part-time 猫和狗",
]


def values(folder):
    models = shutil.copytree(HERE / "format-1/models", folder / "models")
    plain = wordkin.load("words", models)
    path = plain.stored.folder / "manifest.json"
    manifest = json.loads(path.read_bytes())
    manifest["tokenizer"]["keep_case"] = manifest["recipe"]["tokenizer"]["keep_case"] = True
    manifest["recipe"]["reading"]["language"] = "de"
    path.write_text(json.dumps(manifest))
    cased_german = wordkin.load("words", models)
    neighbors = plain.similar("cats", 4, infer=True, exclude_variants=True).neighbors
    return [
        *plain.embed(TEXTS).vectors.ravel().tolist(),
        *cased_german.embed(TEXTS).vectors.ravel().tolist(),
        *plain.vector("lemonades", infer=True).vector,
        *(value for neighbor in neighbors for value in (neighbor.word, neighbor.score)),
    ]


def test_embeddings_and_inferred_vectors_keep_their_values(tmp_path):
    then = json.loads((HERE / "format1_values.json").read_bytes())
    assert values(tmp_path) == pytest.approx(then, abs=2e-6)
