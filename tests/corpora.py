"""Text for tests, generated so that its structure is known."""

import random
import string

# Nouns of one theme share verbs and adjectives, and those of different themes share none.
THEMES = {
    "animals": (
        "cat dog horse rabbit goat sheep fox wolf",
        "chased fed petted groomed",
        "furry wild tame hungry",
    ),
    "vehicles": (
        "car truck bus van tractor taxi lorry jeep",
        "drove parked repaired fuelled",
        "rusty fast dented noisy",
    ),
    "drinks": (
        "tea coffee juice milk cider cocoa water lemonade",
        "drank poured sipped spilled",
        "hot sweet bitter cold",
    ),
    "instruments": (
        "violin cello guitar harp viola banjo lute fiddle",
        "played tuned plucked practised",
        "mellow wooden resonant antique",
    ),
}
NOUNS = {theme: words[0].split() for theme, words in THEMES.items()}


def themed_text(documents=120, seed=0):
    """A sentence a line, and an empty line between documents. Each document has one theme."""
    chance = random.Random(seed)
    blocks = []
    for number in range(documents):
        nouns, verbs, adjectives = map(str.split, list(THEMES.values())[number % len(THEMES)])
        sentences = [
            f"{chance.choice(['She', 'He', 'They', 'Somebody'])} {chance.choice(verbs)} the "
            f"{chance.choice(adjectives)} {chance.choice(nouns)} and "
            f"{chance.choice(verbs)} a {chance.choice(nouns)}."
            for _ in range(10)
        ]
        blocks.append("\n".join(sentences))
    return "\n\n".join(blocks) + "\n"


def zipf_words(words):
    """In order of falling frequency. Word n has the topic n % topics."""
    spelling = random.Random(0)
    return sorted({"".join(spelling.choices(string.ascii_lowercase, k=7)) for _ in range(words)})


def zipf_text(lines=3000, words=1600, topics=24, seed=0):
    """Made-up words with Zipf's frequencies. Half of a line's words come from its topic."""
    names = zipf_words(words)
    weights = [1 / (rank + 20) for rank in range(len(names))]
    chance, written = random.Random(seed), []
    for number in range(lines):
        topic = number // 10 % topics
        line = chance.choices(names, weights, k=10)
        line += chance.choices(names[topic::topics], weights[topic::topics], k=10)
        chance.shuffle(line)
        written.append(" ".join(line) + ("\n\n" if number % 10 == 9 else "\n"))
    return "".join(written)
