"""Each recipe's build, from raw text to a published model, beside the rivals'.

    python scripts/bench building --corpus wiki-40m.txt --models DIR --work DIR

The models are named after their recipes, and serve the other benchmarks.
"""

import argparse
import itertools
from pathlib import Path

import measure

RECIPES = ["ppmi", "default", "hal", "coals", "lsa"]
COUNTING = ("read", "vocabulary", "count")


def warm_up(corpus: Path, work: Path) -> None:
    """The first build after installing compiles the kernels."""
    with corpus.open(encoding="utf-8") as lines:
        (work / "head.txt").write_text("".join(itertools.islice(lines, 5000)), encoding="utf-8")
    measure.build(work / "warm-up", "head", work / "head.txt")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--models", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True, help="where trained rivals are kept")
    parser.add_argument("--recipes", nargs="*", default=RECIPES)
    parser.add_argument("--rivals", nargs="*", default=["hyperhyper", "skipgram"])
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    warm_up(given.corpus, given.work)
    rows = []
    for recipe in given.recipes:
        space, cost, stages = measure.build(given.models, recipe, given.corpus, "--recipe", recipe)
        counting = sum(stages[stage][0] for stage in COUNTING)
        each = ", ".join(f"{stage} {seconds:.1f}" for stage, (seconds, _, _) in stages.items())
        rows.append([recipe, *shown(cost), f"{counting:.1f}", space.manifest.size // 10**6, each])
    for name in given.rivals:
        rows.append([name, *shown(measure.rival(name, given.corpus, given.work)[1]), "", "", ""])
    measure.print_table(["build", "seconds", "peak GB", "to counts", "MB", "stages"], rows)


def shown(cost: measure.Cost) -> list[str]:
    return [f"{cost.seconds:.1f}", f"{cost.peak_gb:.2f}"]


if __name__ == "__main__":
    main()
