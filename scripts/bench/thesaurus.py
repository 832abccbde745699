"""A field's thesaurus, judged by lists of its synonyms, abbreviations and different words.

    python scripts/bench thesaurus --models DIR LISTS.json NAME... [--show 50] [--rules 100]

The file has `same` (groups), `abbreviations` (short, long) and `different` (pairs). A term that a
model lacks counts as a miss.
"""

import argparse
import json
import random
from itertools import permutations
from pathlib import Path

import measure
import wordkin
from wordkin.query.thesaurus.export import solr_lines, synonym_links
from wordkin.space import Space


def head(space: Space, term: str) -> int | str:
    """The same for all forms of a term."""
    word = space.find(term)
    return term if word is None else space.stored.forms.heads.item(word)


def first(space: Space, term: str, k: int) -> list[int | str]:
    known = space.find(term) is not None
    return [head(space, near.word) for near in space.similar(term, k).neighbors] if known else []


def scores(space: Space, lists: dict[str, list[list[str]]]) -> list[object]:
    found = [
        any(head(space, other) in first(space, term, 5) for other in group if other != term)
        for group in lists["same"]
        for term in group
    ]
    known = [space.find(term) is not None for group in lists["same"] for term in group]
    spelt_out = [
        first(space, short, 1) == [head(space, long)] for short, long in lists["abbreviations"]
    ]
    links = synonym_links(space, space.stored.relations)
    exported = {(head(space, link.term), head(space, link.other)) for link in links}

    def has_pair(group: list[str]) -> bool:
        return any((head(space, a), head(space, b)) in exported for a, b in permutations(group, 2))

    in_export = (list(map(has_pair, lists[kind])) for kind in ("same", "different"))
    shares = (f"{sum(hits) / len(hits):.0%}" for hits in (known, found, spelt_out, *in_export))
    return [space.stored.name, *shares, len(list(solr_lines(space, links))) - 1]


def show(space: Space, lists: int, rules: int, seed: int) -> None:
    """Random lists of common words, and random rules, to be read."""
    common = [word for word in space.entries[:2000] if not space.language.is_function_word(word)]
    for word in random.Random(seed).sample(common, lists):
        neighbors = space.similar(word, 7).neighbors
        marks = (
            "" if near.relation == "related" else f" ({near.relation[:3]})" for near in neighbors
        )
        print(
            f"{word}:",
            ", ".join(near.word + mark for near, mark in zip(neighbors, marks, strict=True)),
        )
    _, *lines = solr_lines(space, synonym_links(space, space.stored.relations))
    for line in random.Random(seed).sample(lines, min(rules, len(lines))):
        print(line)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("lists", type=Path)
    parser.add_argument("names", nargs="+")
    parser.add_argument("--models", type=Path, default=Path("models"))
    parser.add_argument("--show", type=int, default=0, help="print so many lists")
    parser.add_argument("--rules", type=int, default=0, help="print so many rules")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    spaces = [wordkin.load(name, given.models) for name in given.names]
    for space in spaces:
        show(space, given.show, given.rules, given.seed)
    heads = ["model", "known", "synonym in five", "long form first"]
    heads += ["groups exported", "different exported", "rules"]
    lists = json.loads(given.lists.read_bytes())
    measure.print_table(heads, [scores(space, lists) for space in spaces])


if __name__ == "__main__":
    main()
