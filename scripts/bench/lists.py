"""What /similar and /analogy answer with default parameters, judged by WordNet and Google's set.

    python scripts/bench lists --data DIR --models DIR --model NAME [--show 50]

WordNet is Debian's wordnet-base. It judges, so nothing of it may enter the product.
"""

import argparse
from collections import Counter
from pathlib import Path

import measure
import wordkin
from wordkin.evaluate.analogies import CANDIDATES
from wordkin.evaluate.lookup import Lookup
from wordkin.evaluate.sets import read_set
from wordkin.space import Space
from wordnet import WordNet


def neighbors(space: Space, word: str, k: int = 10, **options: object) -> list:
    return space.similar(word, k, **options).neighbors if word in space.ids else []


def thesaurus(space: Space, wordnet: WordNet, **options: object) -> tuple[float, float]:
    """In ten neighbours of an everyday word: repeats, and other words that WordNet links to it."""
    repeats = linked = 0
    words = wordnet.everyday_words()
    for word in words:
        seen = set(wordnet.bases(word))
        for neighbor in neighbors(space, word, **options):
            bases = wordnet.bases(neighbor.word)
            repeats += bool(bases & seen)
            linked += not bases & seen and bool(bases & wordnet.linked[word])
            seen |= bases
    return repeats / len(words), linked / len(words)


def opposites(space: Space, wordnet: WordNet) -> list[float]:
    """The precision and recall of `opposite`, in the lists of words that were not fitted on."""
    pairs = Counter(
        (near.opposite is not None, bool(wordnet.bases(near.word) & wordnet.opposed[word]))
        for word in wordnet.held_out_words()
        for near in neighbors(space, word)
    )
    right = pairs[True, True]
    return [right / max(right + pairs[wrong], 1) for wrong in ((True, False), (False, True))]


def analogies(space: Space, data: Path, every: int, **options: object) -> list[float]:
    """The questions whose words are common, with answers drawn from the whole vocabulary."""
    find_common = Lookup(space, CANDIDATES).find
    right: dict[bool, list[bool]] = {False: [], True: []}
    for name, questions in read_set(data / "words/google-analogies.txt").sections.items():
        asked = [[word.lower() for word in question[:4]] for question in questions]
        common = [q for q in asked if None not in map(find_common, q)]
        for a, b, c, d in common[::every]:
            answers = space.analogy(a, b, c, 1, **options).answers
            right[name.startswith("gram")].append(answers[0].word == d)
    return [sum(outcomes) / max(len(outcomes), 1) for outcomes in right.values()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, help="the folder that holds words/, for analogies")
    parser.add_argument("--models", type=Path, default=Path("models"))
    parser.add_argument("--model", action="append", required=True, help="repeatable")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--forms", choices=["grouped", "all"], help="by default, the model's own")
    parser.add_argument("--every", type=int, default=1, help="ask only every nth analogy")
    parser.add_argument("--show", type=int, default=0, help="print so many lists, to be read")
    arguments = parser.parse_args()
    wordnet, rows, forms = WordNet(arguments.wordnet), [], arguments.forms
    for name in arguments.model:
        space, words = wordkin.load(name, arguments.models), wordnet.everyday_words()
        for word in words[:: len(words) // arguments.show] if arguments.show else ():
            print(f"{word}:", *(n.word + "*" * bool(n.opposite) for n in neighbors(space, word)))
        marks = opposites(space, wordnet) if space.stored.relations else ["-", "-"]
        solved = ["-", "-"]
        if arguments.data:
            solved = analogies(space, arguments.data, arguments.every, forms=forms)
        rows.append([name, *thesaurus(space, wordnet, forms=forms), *marks, *solved])
    heads = ["repeats in ten", "linked in ten", "opposites: precision", "recall"]
    measure.print_table(["model", *heads, "semantic", "syntactic"], rows)


if __name__ == "__main__":
    main()
