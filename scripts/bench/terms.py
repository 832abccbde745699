"""Key terms against ACTER's annotations, and defined abbreviations against model-labelled lists."""

import argparse
import json
import tarfile
import tempfile
from pathlib import Path

import measure
import wordkin
from wordkin.space import Space

FIELDS = {"corp": "en", "equi": "en", "wind": "en", "equi-fr": "fr", "wind-fr": "fr"}
FIRST = 100


def marked(space: Space, field: Path, **lengths: int) -> int:
    """Of the first key terms, those that ACTER has, spelled exactly so."""
    lines = (field / "terms.tsv").read_text(encoding="utf-8").splitlines()
    gold = {line.split("\t")[0].replace("’", "'") for line in lines}
    return sum(found.term in gold for found in space.terms(FIRST, **lengths).terms)


def linked(space: Space, lists: Path) -> str:
    """How many short forms have their long form as the first link, and it a link back."""
    pairs, right = json.loads(lists.read_bytes())["abbreviations"], 0
    for short, long in pairs:
        a, b = space.find(short), space.find(long)
        if a is not None and b is not None and space.abbreviations.get(a, [])[:1] == [b]:
            right += a in space.abbreviations[b]
        else:
            print(f"not linked: {short}, {long}")
    return f"{right} of {len(pairs)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--manual", type=Path, help="the PostgreSQL manual's HTML")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        with tarfile.open(given.data / "terms" / "acter.tar.xz") as archive:
            archive.extractall(scratch, filter="data")
        acter = next(Path(scratch).glob("**/corp")).parent

        def build(corpus: Path | list[Path], language: str = "en") -> Space:
            """Terms do not depend on the vectors, so these are kept short."""
            return wordkin.build(corpus, "terms", f"{scratch}/models", language=language, dim=8)

        rows = []
        for name, language in FIELDS.items():
            space, field = build(acter / name / "annotated", language), acter / name
            rows.append(
                [name, marked(space, field, min_words=2), marked(space, field, max_words=1)]
            )
        measure.print_table(["field", f"of {FIRST} terms", f"of {FIRST} words"], rows)
        corpora = {"wind": [acter / "wind" / "annotated", acter / "wind" / "more"]}
        corpora |= {"postgresql": [given.manual]} if given.manual else {}
        lists = given.data / "thesaurus"
        rows = [[name, linked(build(c), lists / f"{name}.json")] for name, c in corpora.items()]
        measure.print_table(["field", "abbreviations linked"], rows)


if __name__ == "__main__":
    main()
