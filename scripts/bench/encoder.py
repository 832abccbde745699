"""The encoder's speed beside sentence-transformers', on the same weights and passages.

    python scripts/bench encoder FOLDER [--rival-python PYTHON] [--passages N]

FOLDER holds documents. The rival needs torch, so it may live in an environment of its own.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import measure
from wordkin.encoder.encoders import Encoder
from wordkin.encoder.pretrained import fetch, general
from wordkin.readers.pages.converting import read_document
from wordkin.readers.passages import cut_passages, encoder_text
from wordkin.text.language import Language

THREADS, TURNS = 2, 3
RIVAL = """
import json, sys, time, numpy, torch, sentence_transformers
name, _, revision = sys.argv[1].partition("@")
torch.set_num_threads(int(sys.argv[3]))
model = sentence_transformers.SentenceTransformer(name, revision=revision, device="cpu")
texts = json.load(open(sys.argv[2]))
model.encode(texts[:32])
print(flush=True)
for _ in sys.stdin:
    started = time.perf_counter()
    vectors = model.encode(texts)
    seconds = time.perf_counter() - started
    numpy.save(sys.argv[2], vectors)
    print(seconds, flush=True)
"""


def sample(folder: Path, count: int, encoder: Encoder, max_tokens: int) -> list[str]:
    """Passages that fit one window, as the rival would drop the rest of a longer one."""
    chance, texts = random.Random(0), []
    for path in chance.sample(sorted(folder.glob("*.html")), count // 4):
        document = read_document(path.name, path.read_bytes())
        texts += [encoder_text(document, one) for one in cut_passages(document, Language())]
    return chance.sample([t for t in texts if encoder.token_count(t) <= max_tokens - 2], count)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="of HTML pages")
    parser.add_argument("--rival-python", default=sys.executable)
    parser.add_argument("--passages", type=int, default=500)
    given, name = parser.parse_args(), general("en").passages
    files = fetch(name)
    encoder = Encoder(files)
    texts = sample(given.folder, given.passages, encoder, files.settings.max_tokens)
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as work:
        (path := Path(work, "texts")).write_text(json.dumps(texts))
        command = [given.rival_python, "-c", RIVAL, name, path, str(THREADS)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as rival:
            rival.stdout.readline()
            for _ in range(TURNS):
                started = time.perf_counter()
                vectors = encoder.encode(texts, "passage", THREADS)
                ours.append(time.perf_counter() - started)
                rival.stdin.write(b"\n")
                rival.stdin.flush()
                theirs.append(float(rival.stdout.readline()))
        cosine = float((vectors * np.load(f"{path}.npy")).sum(axis=1).mean())
    tokens = sum(map(encoder.token_count, texts))
    rates = [round(tokens / np.median(seconds)) for seconds in (ours, theirs)]
    heads = ["tokens a second", "sentence-transformers", "times as fast", "mean cosine"]
    measure.print_table(heads, [[*rates, rates[0] / rates[1], cosine]])


if __name__ == "__main__":
    main()
