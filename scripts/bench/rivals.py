"""Train one rival on a tokenised corpus and save its vectors as a word2vec binary file.

    python scripts/bench/rivals.py skipgram|fasttext|hyperhyper TOKENS.txt OUTPUT.bin

Each runs in a process of its own, so that its time and memory are its own.
"""

import sys
import tempfile
from pathlib import Path

from gensim.models import FastText, KeyedVectors, Word2Vec

MIN_COUNT = 10
DIM = 300
NEURAL = {
    "sg": 1,
    "vector_size": DIM,
    "min_count": MIN_COUNT,
    "window": 5,
    "negative": 5,
    "epochs": 5,
    "sample": 1e-4,
    "workers": 2,
}


def skipgram(tokens: Path, output: Path) -> KeyedVectors:
    return Word2Vec(corpus_file=str(tokens), **NEURAL).wv


def fasttext(tokens: Path, output: Path) -> KeyedVectors:
    vectors = FastText(corpus_file=str(tokens), **NEURAL).wv
    vectors.save(str(output.with_suffix(".subwords")))  # for words that the corpus lacks
    return vectors


def hyperhyper(tokens: Path, output: Path) -> KeyedVectors:
    import hyperhyper as hh

    corpus = hh.Corpus.from_file(
        tokens,
        preproc_func=_split_on_spaces,
        no_below=0,
        keep_n=_frequent_words(tokens),
    )
    with tempfile.TemporaryDirectory() as folder, hh.Bunch(Path(folder, "b"), corpus) as bunch:
        return bunch.svd(dim=DIM, keyed_vectors=True, evaluate=False)


def _split_on_spaces(lines: list[str]) -> list[list[str]]:
    return [[sys.intern(word) for word in line.split()] for line in lines]


def _frequent_words(tokens: Path) -> int:
    """hyperhyper's own threshold counts lines, not occurrences, so it is given a size."""
    return int(tokens.with_suffix(".size").read_text())


if __name__ == "__main__":
    train = {"skipgram": skipgram, "fasttext": fasttext, "hyperhyper": hyperhyper}[sys.argv[1]]
    tokens, output = Path(sys.argv[2]), Path(sys.argv[3])
    train(tokens, output).save_word2vec_format(str(output), binary=True)
