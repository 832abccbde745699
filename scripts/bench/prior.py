"""Models with and without `--prior general`, and the prior alone.

    python scripts/bench prior --data DIR --models DIR [--corpus FILE]... [--manual DIR]

Models that are in --models already are not built again. Pairs with an unknown word are skipped, so
read each score with its coverage. --manual is the html folder of Debian's postgresql-doc-15.
"""

import argparse
from pathlib import Path

import lists
import measure
import wordkin
from wordkin.evaluate.sets import read_set
from wordkin.evaluate.similarity import score_similarity
from wordkin.space import Space
from wordkin.store import catalog
from wordnet import WordNet

PAIRS = {"WordSim-353": "wordsim353.txt", "MEN": "men.txt", "SimLex": "simlex999.txt"}
MANUAL_WORDS = ["vacuum", "table", "index", "lock", "trigger", "role", "quick", "mistake"]


def model(corpus: Path | None, name: str, models: Path, **options: object) -> Space:
    if name in catalog.names(models):
        return wordkin.load(name, models)
    return wordkin.build(corpus, name, models, **options)


def without_and_with(corpus: Path, name: str, models: Path, **options: object) -> list[Space]:
    return [
        model(corpus, name, models, **options),
        model(corpus, f"{name}-prior", models, prior="general", **options),
    ]


def scores(space: Space, data: Path, wordnet: WordNet) -> list[object]:
    found = [score_similarity(space, read_set(data / "words" / file)) for file in PAIRS.values()]
    coverage = sum(one.scored for one in found) / sum(one.pairs for one in found)
    linked = lists.thesaurus(space, wordnet)[1]
    queen = space.analogy("man", "king", "woman", 1).answers[0].word
    return [space.stored.name, *(one.spearman for one in found), f"{coverage:.0%}", linked, queen]


def kept_neighbors(plain: Space, joined: Space, word: str) -> list[object]:
    """How many of the first ten stay: in the default list, and in the list of all forms."""

    def kept(**options: object) -> int:
        before, after = (
            {neighbor.word for neighbor in lists.neighbors(space, word, **options)}
            for space in (plain, joined)
        )
        return len(before & after)

    shown = ", ".join(neighbor.word for neighbor in lists.neighbors(joined, word))
    return [word, kept(), kept(forms="all"), shown]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds words/")
    parser.add_argument("--models", type=Path, default=Path("models"))
    parser.add_argument("--corpus", type=Path, action="append", default=[], help="repeatable")
    parser.add_argument("--min-count", type=int, help="for --corpus")
    parser.add_argument("--manual", type=Path)
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    models, workers, wordnet = given.models, given.workers, WordNet(given.wordnet)
    spaces = [model(None, "english", models, prior="general", workers=workers)]
    for corpus in given.corpus:
        name = corpus.name.partition(".")[0]
        spaces += without_and_with(corpus, name, models, min_count=given.min_count, workers=workers)
    heads = ["model", *PAIRS, "coverage", "linked in ten", "man, king, woman"]
    measure.print_table(heads, [scores(space, given.data, wordnet) for space in spaces])
    if given.manual:
        pair = without_and_with(given.manual, "manual", models, workers=workers)
        heads = ["word", "kept of ten", "with forms=all", "neighbours with the prior"]
        measure.print_table(heads, [kept_neighbors(*pair, word) for word in MANUAL_WORDS])


if __name__ == "__main__":
    main()
