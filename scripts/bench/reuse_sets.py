"""The labelled texts of the reuse benchmarks.

The short answers and their labels are Clough and Stevenson's. The paraphrases and the honest texts
beside them, in `--data` and in classmates.jsonl, are model-written.
"""

import csv
import json
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

# Labelled as cut and pasted, but from parts of Wikipedia that the sources do not hold.
FROM_ELSEWHERE = {"g4pD_taskb.txt", "g2pE_taskc.txt"}


class Answer(NamedTuple):
    name: str
    category: str
    text: str
    source: str


class Pair(NamedTuple):
    part: str  # a task of the short answers, or another set
    kind: str  # "copied", "paraphrased" or "honest"
    text: str
    source: str


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def read_answers(data: Path) -> list[Answer]:
    def read(name: str) -> str:
        return (data / "plagiarism" / name).read_text(encoding="utf-8", errors="replace")

    rows = csv.DictReader(read("labels.csv").splitlines())
    return [
        Answer(row["File"], row["Category"], read(row["File"]), read(f"orig_task{row['Task']}.txt"))
        for row in rows
        if row["Category"] != "orig"
    ]


def read_paragraphs(data: Path) -> list[dict]:
    return read_lines(data / "paraphrase" / "paragraphs.jsonl")


def read_classes() -> list[dict]:
    return read_lines(Path(__file__).with_name("classmates.jsonl"))


def labelled_pairs(data: Path) -> list[Pair]:
    """Each text with its source, and each honest text with the others on its question."""
    pairs, honest = [], {}
    for answer in read_answers(data):
        task = f"task {answer.name[-5]}"
        if answer.category == "non":
            honest.setdefault((task, answer.source), []).append(answer.text)
        elif answer.name not in FROM_ELSEWHERE:
            pairs.append(Pair(task, "copied", answer.text, answer.source))
    for one in read_paragraphs(data):
        pairs.append(Pair("paragraphs", "paraphrased", one["paraphrase"], one["source"]))
        honest["paragraphs", one["source"]] = [one["independent"]]
    for one in read_classes():
        pairs.append(Pair("classmates", "paraphrased", one["paraphrase"], one["notes"]))
        honest["classmates", one["notes"]] = one["answers"]
    for (part, source), texts in honest.items():
        pairs += [Pair(part, "honest", text, source) for text in texts]
        pairs += [Pair(part, "honest", *two) for two in permutations(texts, 2)]
    return pairs
