"""Tiny models of each format, and the values that they must keep.

`python -m tests.compatibility.samples` writes the folder of the current format. A released
format's models and values never change.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import wordkin
from tests.corpora import themed_text
from wordkin.store import catalog
from wordkin.store.manifest import FORMAT_VERSION

HERE = Path(__file__).parent
RECIPES = {
    "words": {"sentence_counts": True, "updatable": True},
    "documents": {"recipe": "lsa"},
    "phrases": {"phrases": True, "updatable": True},
    "cased": {"keep_case": True, "language": "de"},
    "kept": {"keep_documents": True},
    "primed": {"prior": "words"},
}
IMPORTED = "NATO 1 0 2\ngreen_tea 0 1 1\nThe 3 1 0\ncat 1 2 3\ngreen 2 0 1\ntea 0 3 1\n"
TEXTS = [
    "The Cat and the dog drank green tea with nato in New York.",
    "Die Katze, l'eau: see https://example.org/tea 🎉 part-time 猫和狗",
]
SCOPES = {"words": ["window", "adjacent", "sentence"], "documents": ["document"], "imported": []}


def stored_values(name, models):
    """Documents, counts, vectors and embeddings, by the documented Python API."""
    space = wordkin.load(name, models)
    counts = {entry.word: entry.count for entry in space.words(k=1000).words}
    kept = [space.get_document(one.id) for one in space.list_documents(1000).documents]
    return {
        "documents": {one.id: {"title": one.title, "text": one.text} for one in kept},
        "counts": counts,
        "pair counts": {
            f"{scope}: {word} {context}": space.pmi(word, context, scope=scope).count
            for scope in SCOPES.get(name, ["window", "adjacent"])
            for word, context in [("hot", "tea"), ("the", "and"), ("a", "cat"), ("and", "fed")]
        },
        "vectors": {word: space.vector(word).vector for word in counts},
        "embeddings": dict(zip(TEXTS, space.embed(TEXTS).vectors.tolist(), strict=True)),
    }


def build_sample(name, models):
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "themes.txt")
        if name == "imported":
            source.write_text(IMPORTED)
            command = ["-m", "wordkin", "import", source, "--name", name, "--models", models]
            subprocess.run([sys.executable, *command], check=True)
        else:
            phrase = "New York\n" * 12 if name == "phrases" else ""
            source.write_text(themed_text(32) + phrase)
            wordkin.build(source, name, models, dim=8, **RECIPES[name])


def record_values(folder):
    for name in catalog.names(folder / "models"):
        values = stored_values(name, folder / "models")
        (folder / f"{name}.json").write_text(json.dumps(values) + "\n")


if __name__ == "__main__":
    sample = HERE / f"format-{FORMAT_VERSION}"
    shutil.rmtree(sample, ignore_errors=True)
    for name in [*RECIPES, "imported"]:
        build_sample(name, sample / "models")
    record_values(sample)
