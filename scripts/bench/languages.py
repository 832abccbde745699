"""Tokens and stop lists against treebanks, and the time of `evaluate --infer`.

python scripts/bench languages --data DIR [--models DIR --model NAME]
"""

import argparse
import lzma
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, pairwise
from pathlib import Path

import measure
from wordkin.options import make_recipe
from wordkin.text.tokenizer import Tokenizer

CLOSED = {"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"}
OPEN = {"ADJ", "NOUN", "PROPN", "VERB"}
Span = tuple[int, int]


def sentences(data: Path, treebank: str) -> Iterator[list[list[str]]]:
    with lzma.open(data / f"treebanks/{treebank}.conllu.xz", "rt", encoding="utf-8") as file:
        for block in file.read().strip().split("\n\n"):
            rows = (line.split("\t") for line in block.split("\n"))
            yield [row for row in rows if row[0].isdigit()]


def agreement(data: Path, cut: Callable[[str], Iterable[Span]]) -> list[str]:
    """A token is right if it has a treebank word's start and end. Punctuation is left out."""
    found = wanted = right = 0
    for rows in sentences(data, "zh-pud"):
        written = [row[1] if "SpaceAfter=No" in row[9] else f"{row[1]} " for row in rows]
        starts = accumulate(map(len, written), initial=0)
        gold = {
            (start, start + len(row[1]))
            for row, start in zip(rows, starts, strict=False)
            if row[3] != "PUNCT"
        }
        spans = set(cut("".join(written)))
        found, wanted, right = found + len(spans), wanted + len(gold), right + len(spans & gold)
    return [
        f"{share:.3f}" for share in (right / found, right / wanted, 2 * right / (found + wanted))
    ]


def spans_of(tokenizer: Tokenizer) -> Callable[[str], Iterable[Span]]:
    return lambda text: (token[1:] for token in tokenizer.tokens(text))


def characters(text: str) -> Iterable[Span]:
    return (span for span in pairwise(range(len(text) + 1)) if text[span[0]].isalnum())


def listed(data: Path, treebank: str) -> list[str]:
    """The shares of closed-class and of open-class tokens that count as function words."""
    recipe = make_recipe(language=treebank[:2])
    rows = [row for sentence in sentences(data, treebank) for row in sentence]
    shares = []
    for tags in (CLOSED, OPEN):
        words = [recipe.tokenizer.entry(row[1]) for row in rows if row[3] in tags]
        shares.append(f"{sum(map(recipe.language.is_function_word, words)) / len(words):.1%}")
    return shares


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--models", type=Path)
    parser.add_argument("--model")
    given = parser.parse_args()
    ways = {
        "--language zh": spans_of(make_recipe(language="zh").tokenizer),
        "each character": characters,
        "no segmenting": spans_of(make_recipe().tokenizer),
    }
    measure.print_table(
        ["Chinese PUD", "precision", "recall", "F1"],
        [[name, *agreement(given.data, cut)] for name, cut in ways.items()],
    )
    measure.print_table(
        ["treebank", "closed class listed", "open class listed"],
        [[t, *listed(given.data, t)] for t in ("en-ewt", "de-pud", "ru-pud", "hi-pud", "zh-pud")],
    )
    if given.model:
        command = [sys.executable, "-m", "wordkin", "evaluate", given.model]
        command += [given.data / "words/rare-words.txt", "--models", given.models]
        for flags in ([], ["--infer"]):
            print("evaluate", *flags, f"{measure.run(*command, *flags).seconds:.1f} s")


if __name__ == "__main__":
    main()
