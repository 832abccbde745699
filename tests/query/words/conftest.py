import random

import pytest

NOUNS = {
    "fed groomed": "cat/cats dog/dogs mouse/mice goose/geese horse/horses",
    "parked fuelled": "car/cars truck/trucks van/vans lorry/lorries",
    "elected crowned": "king/kings queen/queens monarch/monarchs",
}
VERBS = {
    "slowly outside": "walk/walks/walked stroll/strolls/strolled go/goes/went",
    "water pool": "swim/swims/swam dive/dives/dived paddle/paddles/paddled",
}
OTHERS = """\
The tea was hot today. The tea was warm today. The tea was cold today.
The ruling was fair indeed. The ruling was unfair indeed. The ruling was impartial indeed.
A shiny new gadget arrived. Reporters broadcast news bulletins.
"""


@pytest.fixture(scope="session")
def english_text():
    """Words in several forms. Only hot and cold, and cats and dogs, are ever joined."""
    chance, lines = random.Random(0), ["It rained cats and dogs."]
    lines += ["Some like it hot or cold.", "It was neither hot nor cold."] * 2
    for _ in range(40):
        for verbs, nouns in NOUNS.items():
            for noun in nouns.split():
                for before, form in zip(("one", "many"), noun.split("/"), strict=True):
                    lines.append(f"{chance.choice(verbs.split())} {before} {form} {verbs}")
        for after, verbs in VERBS.items():
            for verb in verbs.split():
                for before, form in zip(("to", "she", "yesterday"), verb.split("/"), strict=True):
                    lines.append(f"{before} {form} {after} {chance.choice(after.split())}")
        lines += OTHERS.replace(". ", ".\n").splitlines()
    return "\n".join(lines)


@pytest.fixture(scope="session")
def english(build_text, english_text):
    return build_text(english_text, dim=24, phrases=False, unit="line")
