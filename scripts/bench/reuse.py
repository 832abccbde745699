"""Finding reused text: quality beside simple baselines, and speed.

    python scripts/bench/reuse.py --data DIR --corpus wiki-5m.txt --models DIR --model NAME

The answers and their labels are Clough and Stevenson's. `--corpus` is plain text on other
subjects, with an empty line between articles.
"""

import argparse
import csv
import json
import math
import multiprocessing
import random
import re
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import combinations, permutations
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import roc_auc_score

import wordkin
from measure import print_table
from wordkin.readers.sources import read_text
from wordkin.reuse import tuning
from wordkin.reuse.check import reuse, reuse_batch
from wordkin.text.sentences import split_sentences
from wordkin.text.tokenizer import Tokenizer

REVISIONS = ("cut", "light", "heavy")
# Labelled as cut and pasted, but from parts of Wikipedia that the sources do not hold.
FROM_ELSEWHERE = {"g4pD_taskb.txt", "g2pE_taskc.txt"}


class Answer(NamedTuple):
    name: str
    category: str
    text: str
    source: str


class Case(NamedTuple):
    category: str
    text: str
    source: str
    truth: np.ndarray  # by character
    shown: np.ndarray  # likewise: all but white space


def read_answers(folder: Path) -> list[Answer]:
    def read(name: str) -> str:
        return (folder / name).read_text(encoding="utf-8", errors="replace")

    rows = csv.DictReader(read("labels.csv").splitlines())
    return [
        Answer(row["File"], row["Category"], read(row["File"]), read(f"orig_task{row['Task']}.txt"))
        for row in rows
        if row["Category"] != "orig"
    ]


def containment(answer: Answer, n: int) -> float:
    own, theirs = (
        set(zip(*(words[shift:] for shift in range(n)), strict=False))
        for words in map(Tokenizer().words, (answer.text, answer.source))
    )
    return len(own & theirs) / len(own)


def whole_answers(space, answers: list[Answer]) -> None:
    scores = {
        "word containment": [containment(answer, 1) for answer in answers],
        "trigram containment": [containment(answer, 3) for answer in answers],
        "wordkin": [reuse(space, answer.text, [answer.source]).score for answer in answers],
    }
    reused = np.array([answer.category != "non" for answer in answers])
    findable = np.array([answer.name not in FROM_ELSEWHERE for answer in answers])
    rows = [
        [name, roc_auc_score(reused, own), roc_auc_score(reused[findable], np.array(own)[findable])]
        for name, own in scores.items()
    ]
    print_table(["reused against independent", "AUC", "without the two from elsewhere"], rows)
    flagged = np.array(scores["wordkin"]) > 0
    independent = [answer for answer in answers if answer.category == "non"]
    tasks = [[a.text for a in independent if a.source == s] for s in {a.source for a in answers}]
    pairs = sum(reuse_batch(space, texts).pairs_found for texts in tasks)
    possible = sum(math.comb(len(texts), 2) for texts in tasks)
    print(
        f"wordkin finds passages in {flagged[reused].sum()} of {reused.sum()} reused answers, "
        f"and in {flagged[~reused].sum()} of {(~reused).sum()} independent ones.\n"
        f"Among the independent answers to each task, it lists {pairs} of {possible} pairs.\n"
    )


def held_out_tasks(space, answers: list[Answer]) -> None:
    """Each task, with the threshold midway between the other two's innocent and reused answers."""
    usual, thresholds, rows = tuning.CHAIN_POINTS, range(2, 41, 2), []

    def highest_passed(text: str, source: str) -> int:
        passed = 0
        for tuning.CHAIN_POINTS in thresholds:
            if not reuse(space, text, [source]).score:
                break
            passed = tuning.CHAIN_POINTS
        return passed

    innocent, reused = {}, {}
    for source in dict.fromkeys(answer.source for answer in answers):
        own = [answer for answer in answers if answer.source == source]
        texts = [answer.text for answer in own if answer.category == "non"]
        pairs = [*permutations(texts, 2), *((text, source) for text in texts)]
        task = own[0].name[-5]
        innocent[task] = np.array([highest_passed(*pair) for pair in pairs])
        reused[task] = np.array(
            [highest_passed(a.text, source) for a in own if a.category != "non"]
        )
    tuning.CHAIN_POINTS = usual
    for task in innocent:
        low = max(innocent[other].max() for other in innocent if other != task)
        high = min(n for other in reused if other != task for n in reused[other] if n > low)
        chosen = (low + high) / 2
        counts = [f"{(of[task] >= chosen).sum()} of {len(of[task])}" for of in (reused, innocent)]
        rows.append([task, f"{chosen:g}", *counts])
    print_table(["held-out task", "threshold", "reused found", "innocent pairs flagged"], rows)


def shared_topics(space, folder: Path) -> None:
    """Abstracts that answer one query. Nothing was tuned on them; some do share an author."""
    documents, queries = (
        [json.loads(line) for line in (folder / name).read_text(encoding="utf-8").splitlines()]
        for name in ("documents.jsonl", "queries.jsonl")
    )
    # The collection has no capitals, and its full stops stand apart.
    texts = {one["id"]: one["text"].replace(" .", ".\n\n") for one in documents}
    possible, paired = set(), set()
    for query in queries:
        ids = sorted(texts.keys() & set(query["relevant"]))
        found = reuse_batch(space, [{"id": id, "text": texts[id]} for id in ids])
        possible.update(combinations(ids, 2))
        paired.update(frozenset((pair.text_id, pair.source_id)) for pair in found.pairs)
    print(f"Of Cranfield abstracts on one topic, {len(paired)} of {len(possible):,} pairs match.\n")


def set_into(answers: list[Answer], surroundings) -> list[Case]:
    """Each answer inside other text, and its source too. All of a reused answer is to be found."""
    cases = []
    for answer in answers:
        before, after, source_before, source_after = surroundings(answer)
        text = f"{before} {answer.text.strip()}\n\n{after}"
        truth = np.zeros(len(text), bool)
        truth[len(before) + 1 : len(text) - len(after) - 2] = answer.category != "non"
        source = f"{source_before}\n\n{answer.source}\n\n{source_after}"
        shown = ~np.char.isspace(np.array(list(text)))
        cases.append(Case(answer.category, text, source, truth & shown, shown))
    return cases


def sentences(text: str) -> list[str]:
    return split_sentences(re.sub(r"(?<!\n)\n(?!\n)", " ", text), "en")


def tfidf_marks(cases: list[Case], background: list[str]) -> dict[str, list[np.ndarray]]:
    """For each setting, the characters of sentences whose best cosine with a source's is high."""
    marks = {}
    for longest in (1, 2):
        for idf in ("the pair", "the corpus"):
            vectorizer = TfidfVectorizer(ngram_range=(1, longest), sublinear_tf=True)
            split = [(sentences(case.text), sentences(case.source)) for case in cases]
            if idf == "the corpus":
                vectorizer.fit(background + sorted({s for a, b in split for s in a + b}))
            for own, theirs in split:
                if idf == "the pair":
                    vectorizer.fit(own + theirs)
                cosines = vectorizer.transform(own) @ vectorizer.transform(theirs).T
                best = cosines.max(axis=1).toarray().ravel()
                for threshold in np.arange(0.06, 0.7, 0.02):
                    hit = np.pad(best >= threshold, 1)
                    bridged = hit[1:-1] | (hit[:-2] & hit[2:])
                    for gaps, chosen in (("kept", hit[1:-1]), ("bridged", bridged)):
                        name = f"{longest}-grams, idf of {idf}, {threshold:.2f}, gaps {gaps}"
                        marks.setdefault(name, []).append(np.repeat(chosen, list(map(len, own))))
    return marks


def wordkin_marks(space, case: Case) -> np.ndarray:
    marked = np.zeros(len(case.text), bool)
    for passage in reuse(space, case.text, [case.source]).passages:
        marked[passage.start : passage.end] = True
    return marked


def character_scores(cases: list[Case], marks: list[np.ndarray], categories) -> list[float]:
    """Precision, recall and F1, over characters other than white space."""
    hits = marked = true = 0
    for case, mark in zip(cases, marks, strict=True):
        if case.category in categories:
            hits += (mark & case.truth).sum()
            marked, true = marked + (mark & case.shown).sum(), true + case.truth.sum()
    return [hits / max(marked, 1), hits / true, 2 * hits / (marked + true)]


def passages(space, title: str, cases: list[Case], background: list[str]) -> None:
    everything = (*REVISIONS, "non")
    baselines = tfidf_marks(cases, background)
    methods = {"wordkin": [wordkin_marks(space, case) for case in cases]}
    # The baseline's setting is chosen on the very cases that it is scored on.
    aims = {"all": everything, "heavy and independent": ("heavy", "non"), "heavy alone": ("heavy",)}
    for aim, kinds in aims.items():
        scores = {name: character_scores(cases, own, kinds)[2] for name, own in baselines.items()}
        best = max(scores, key=scores.get)
        methods[f"tf-idf sentences, best for {aim} ({best})"] = baselines[best]
    groups = [(kind,) for kind in REVISIONS] + [("heavy", "non")]
    rows = [
        [name, *character_scores(cases, marks, everything)]
        + [character_scores(cases, marks, group)[2] for group in groups]
        + [sum(mark.any() for mark, case in zip(marks, cases, strict=True) if not case.truth.any())]
        for name, marks in methods.items()
    ]
    header = ["precision", "recall", "F1", *REVISIONS, "heavy and independent", "false alarms"]
    print_table([title, *header], rows)


def quality(space, answers: list[Answer], articles: list[str]) -> None:
    whole_answers(space, answers)
    chance = random.Random(0)
    paragraphs = [line for text in articles for line in text.split("\n") if len(line) > 400]
    paragraphs = [line for line in paragraphs if line.endswith(".")]
    background = [s for line in chance.sample(paragraphs, 1000) for s in sentences(line)]

    def unrelated(_: Answer) -> list[str]:
        return ["\n\n".join(chance.sample(paragraphs, 3)) for _ in range(4)]

    def same_topic(answer: Answer) -> list[str]:
        own = [a.text for a in answers if a.category == "non" and a.source == answer.source]
        return [*(f"{text}\n\n" for text in chance.sample(own, 2)), *unrelated(answer)[2:]]

    passages(space, "set into unrelated text", set_into(answers, unrelated), background)
    passages(space, "set into independent answers", set_into(answers, same_topic), background)


def workload(name: str, scale: int, corpus: Path):
    """A function of the model that runs one check."""
    with corpus.open(encoding="utf-8") as lines:
        needed = 4_000_000 * scale if name == "class" else 400_000 * scale
        words = re.sub(r"\.?\n+", ". ", lines.read(needed)).split()
    chance = random.Random(0)

    def take(start: int, count: int) -> list[str]:
        return words[start : start + count]

    def reworded(copied: list[str]) -> str:
        return " ".join(chance.choice(words) if chance.random() < 0.1 else w for w in copied)

    if name == "one":
        sources = [" ".join(take(at, 5000)) for at in range(0, 50_000 * scale, 5000)]
        text = " ".join(
            f"{' '.join(take(50_000 * scale + at, 400))} {reworded(take(at * 10, 100))}"
            for at in range(0, 5000 * scale, 500)
        )
        return lambda space: reuse(space, text, sources)
    if name == "repeated":
        sentence = "The committee met again on Tuesday to discuss harbour dues. "
        return lambda space: reuse(space, sentence * 500 * scale, [sentence * 5000 * scale])
    if name == "class":
        essays = [" ".join(take(1500 * number, 1500)) for number in range(300 * scale)]
        for number in range(1, len(essays), 10):
            essays[number] = f"{reworded(take(1500 * number - 300, 300))} {essays[number][1800:]}"
        return lambda space: reuse_batch(space, essays)
    essays = [reworded(take(0, 1500)) for _ in range(300 * scale)]
    readings = [" ".join(take(0, 1500))] if name == "copied" else []
    return lambda space: reuse_batch(space, essays, readings)


WORKLOADS = {
    "one": "{text:,} words against {sources:,}",
    "repeated": "one sentence over and over, {text:,} words against {sources:,}",
    "class": "{essays:,} essays of 1,500 words",
    "copied": "{essays:,} essays that all reword one reading",
    "unsourced": "{essays:,} such essays, with the reading not given",
}


def timed(options: argparse.Namespace, name: str, scale: int) -> list[object]:
    space = wordkin.load(options.model, options.models)
    check = workload(name, scale, options.corpus)
    started, used = time.perf_counter(), time.process_time()
    check(space)
    seconds, used = time.perf_counter() - started, time.process_time() - used
    title = WORKLOADS[name].format(text=5000 * scale, sources=50_000 * scale, essays=300 * scale)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return [title, f"{seconds:.2f}", f"{used:.2f}", f"{peak:.2f}"]


def speed(options: argparse.Namespace) -> None:
    rows = []
    for name in options.workloads:
        for scale in options.scales:
            # A process for each, so that peak memory is its own.
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                rows.append(pool.submit(timed, options, name, scale).result())
    print_table(["check", "seconds", "of CPU", "peak GB, with the model and the input"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--models", type=Path, default=Path("models"))
    parser.add_argument("--model", default="default")
    parser.add_argument("--only", choices=["quality", "speed"])
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=list(WORKLOADS))
    parser.add_argument("--scales", nargs="+", type=int, default=[1], help="such as 1 10")
    options = parser.parse_args()
    if options.only != "quality":
        speed(options)
    if options.only != "speed":
        space = wordkin.load(options.model, options.models)
        articles = read_text(options.corpus).split("\n\n")
        answers = read_answers(options.data / "plagiarism")
        quality(space, answers, articles)
        held_out_tasks(space, answers)
        shared_topics(space, options.data / "retrieval" / "cranfield")


if __name__ == "__main__":
    main()
