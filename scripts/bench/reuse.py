"""Finding reused text: quality beside simple baselines, and speed.

    python scripts/bench reuse --data DIR --corpus wiki-5m.txt --models DIR --model NAME

`--corpus` is plain text on other subjects, with an empty line between articles. Run it on a model
with an encoder, and on one without.
"""

import argparse
import math
import multiprocessing
import random
import re
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import roc_auc_score

import wordkin
from measure import print_table
from reuse_sets import (
    FROM_ELSEWHERE,
    Answer,
    read_answers,
    read_classes,
    read_lines,
    read_paragraphs,
)
from wordkin.readers.sources import read_text
from wordkin.reuse.check import reuse, reuse_batch
from wordkin.text.sentences import split_sentences
from wordkin.text.tokenizer import Tokenizer

REVISIONS = ("cut", "light", "heavy")


class Case(NamedTuple):
    category: str
    text: str
    source: str
    truth: np.ndarray  # by character
    shown: np.ndarray  # likewise: all but white space


def containment(answer: Answer, n: int) -> float:
    own, theirs = (
        set(zip(*(words[shift:] for shift in range(n)), strict=False))
        for words in map(Tokenizer().words, (answer.text, answer.source))
    )
    return len(own & theirs) / len(own)


def whole_answers(space, answers: list[Answer]) -> None:
    found = [reuse(space, answer.text, [answer.source]) for answer in answers]
    scores = {
        "word containment": [containment(answer, 1) for answer in answers],
        "trigram containment": [containment(answer, 3) for answer in answers],
        "score": [one.score for one in found],
        "similarity": [one.similarity for one in found],
    }
    reused = np.array([answer.category != "non" for answer in answers])
    findable = np.array([answer.name not in FROM_ELSEWHERE for answer in answers])
    rows = [
        [name, roc_auc_score(reused, own), roc_auc_score(reused[findable], np.array(own)[findable])]
        for name, own in scores.items()
    ]
    print_table(["reused against independent", "AUC", "without the two from elsewhere"], rows)
    flagged = np.array(scores["score"]) > 0
    independent = [answer for answer in answers if answer.category == "non"]
    tasks = [[a.text for a in independent if a.source == s] for s in {a.source for a in answers}]
    pairs = sum(reuse_batch(space, texts).pairs_found for texts in tasks)
    possible = sum(math.comb(len(texts), 2) for texts in tasks)
    print(
        f"wordkin finds passages in {flagged[reused].sum()} of {reused.sum()} reused answers, "
        f"and in {flagged[~reused].sum()} of {(~reused).sum()} independent ones.\n"
        f"Among the independent answers to each task, it lists {pairs} of {possible} pairs.\n"
    )


def paraphrases(space, data: Path, paragraphs: list[str], articles: Path | None) -> None:
    """Found means that over half of it is marked; accused, that anything is."""
    chance, written, classes = random.Random(0), read_paragraphs(data), read_classes()

    def amid(text: str, half: int) -> str:
        others = chance.sample(paragraphs[half::2], 4)
        return "\n\n".join([*others[:2], text, *others[2:]])

    def marked(part: str, text: str, sources: list[str]) -> float:
        start, found = text.index(part), reuse(space, text, sources).passages
        inside = (min(one.end, start + len(part)) - max(one.start, start) for one in found)
        return sum(max(length, 0) for length in inside) / len(part)

    def row(name: str, check) -> list[str]:
        found = sum(check(one["paraphrase"], one) > 0.5 for one in written)
        accused = sum(check(one["independent"], one) > 0 for one in written)
        return [name, f"{found} of {len(written)}", f"{accused} of {len(written)}"]

    sources = [one["source"] for one in written]
    rows = [
        row("its source", lambda text, one: marked(text, text, [one["source"]])),
        row("both amid other text", lambda t, one: marked(t, amid(t, 0), [amid(one["source"], 1)])),
    ]
    if articles:
        whole = {text.partition("\n")[0]: text for text in read_text(articles).split("\n\n")}
        whole = {one["title"]: whole[one["title"]].replace("\n", "\n\n") for one in written}
        rows.append(row("its whole article", lambda t, one: marked(t, t, [whole[one["title"]]])))
    texts = [one[kind] for kind in ("paraphrase", "independent") for one in written]
    shares = np.array([one.score for one in reuse_batch(space, texts + sources).texts])
    found, honest, _ = shares.reshape(3, -1)
    counts = [f"{flags.sum()} of {len(flags)}" for flags in (found > 0.5, honest > 0)]
    rows.append(["all as one class", *counts])
    found = sum(reuse(space, one["paraphrase"], [one["notes"]]).score > 0.5 for one in classes)
    honest = [
        share.score > 0
        for one in classes
        for share in reuse_batch(space, one["answers"], [one["notes"]]).texts
    ]
    rows.append(
        ["a class's notes", f"{found} of {len(classes)}", f"{sum(honest)} of {len(honest)}"]
    )
    print_table(["against", "paraphrases found", "honest texts accused"], rows)


def shared_topics(space, folder: Path) -> None:
    """Abstracts that answer one query. Nothing was tuned on them; some do share an author."""
    documents, queries = (read_lines(folder / f"{name}.jsonl") for name in ("documents", "queries"))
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


def long_paragraphs(corpus: Path) -> list[str]:
    lines = read_text(corpus).split("\n")
    return [line for line in lines if len(line) > 400 and line.endswith(".")]


def short_answers(space, answers: list[Answer], paragraphs: list[str]) -> None:
    whole_answers(space, answers)
    chance = random.Random(0)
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
    parser.add_argument("--articles", type=Path, help="the corpus that the paraphrased come from")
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
        paragraphs = long_paragraphs(options.corpus)
        short_answers(space, read_answers(options.data), paragraphs)
        paraphrases(space, options.data, paragraphs, options.articles)
        shared_topics(space, options.data / "retrieval" / "cranfield")


if __name__ == "__main__":
    main()
