"""Choosing among the definitions of abbreviations that the shards hold."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from wordkin.pipeline.corpus.shards import Shard
from wordkin.pipeline.terms.usage import Usage
from wordkin.recipe import Recipe
from wordkin.store.parts import unpack_names
from wordkin.text.terms import singular, term_key

_MOST_DEFINITIONS = 50_000  # that are looked at
_MOST_PAIRS = 1500  # each needs a row or two, so an encyclopaedia keeps only the most used
_MOST_MEANINGS = 3
_LEAST_ACRONYM_SHARE = 0.2  # where "who" is hardly ever WHO, its row is not the acronym's

Pair = tuple[str, str]  # a short and a long form, as entries


def defined(shards: Sequence[Shard], recipe: Recipe) -> Counter[Pair]:
    """How often each pair is defined. HAWTs defines HAWT too."""
    written = Counter[Pair]()
    for shard in shards:
        if (packed := shard.get("definitions")) is not None:
            names = unpack_names(packed)
            written.update(zip(names[::2], names[1::2], strict=True))
    pairs, words = Counter[Pair](), recipe.tokenizer.words
    for (short, long), times in written.most_common(_MOST_DEFINITIONS):
        for form in {short, short.removesuffix("s")}:
            if len(tokens := words(form)) == 1:
                pairs[tokens[0], " ".join(words(long))] += times
    return pairs


def chosen(pairs: Counter[Pair], ids: Mapping[str, int], usage: Usage, language: str) -> list[Pair]:
    """The most used short forms first, and of each one's meanings the most often defined."""
    counts, in_capitals = usage.counts, usage.acronym_shares + usage.camel_case_shares
    meanings = defaultdict[str, Counter[str]](Counter)
    spellings = dict[str, str]()
    for (short, long), times in sorted(pairs.items(), key=lambda item: (-item[1], item[0])):
        is_plural = short.endswith("s") and (short[:-1], long) in pairs and counts[ids[short[:-1]]]
        if in_capitals[ids[short]] >= _LEAST_ACRONYM_SHARE and not is_plural:
            if (one := singular(long, language)) in ids and counts[ids[one]]:
                long = one  # a single word keeps a row for each form
            meanings[short][spellings.setdefault(term_key(long, language), long)] += times
    return [
        (short, long)
        for short in sorted(meanings, key=lambda short: (-counts[ids[short]], short))
        for long, _ in meanings[short].most_common(_MOST_MEANINGS)
    ][:_MOST_PAIRS]
