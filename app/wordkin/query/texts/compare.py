"""How alike two texts are, from a one-to-one alignment of their words, and an encoder."""

from collections import deque
from collections.abc import Iterator

import numpy as np
from pydantic import BaseModel, Field

from wordkin.arrays import Array
from wordkin.query.core.loaded_model import Answer, LoadedModel
from wordkin.query.matching.compounds import cut_alike
from wordkin.query.matching.text import Occurrence, PassageLike, Text, WordIds, check_length, named
from wordkin.query.matching.traits import traits
from wordkin.query.matching.word_match import Match, kind_of, match_table
from wordkin.query.ranking.encoding import above_chance, encoder_of
from wordkin.query.ranking.scoring import Shares
from wordkin.text.tokenizer import Token

MAX_CHARACTERS = 200_000  # of each text

# Set on STS-B's training file.
_SHORT_TEXT_WEIGHT = 4  # one word of difference says more about short texts than about long ones
_NUMBER_IN_NAME = 0.25  # the weight of the 19 of COVID-19, where the other text says covid
_ENCODER_SHARE = 0.65

_Waiting = dict[int, deque[int]]  # for each word, the positions that are not aligned yet


class WeightedOccurrence(Occurrence):
    weight: float = Field(description="How much the word matters: about 1 for a rare one.")


class AlignedPair(Match):
    a: WeightedOccurrence
    b: WeightedOccurrence


class Coverage(BaseModel):
    a: float
    b: float


class Unaligned(BaseModel):
    a: list[WeightedOccurrence]
    b: list[WeightedOccurrence]


class Comparison(Answer):
    score: float = Field(description="From 0, for nothing in common, to 1, for the same text.")
    shares: Shares
    coverage: Coverage = Field(description="The share of each text's weight that is matched.")
    aligned: list[AlignedPair] = Field(description="Every pair, in the order of text a.")
    substituted: list[AlignedPair] = Field(description="The pairs whose words differ.")
    unaligned: Unaligned


def compare(
    model: LoadedModel,
    a: PassageLike,
    b: PassageLike,
    *,
    digits: bool = False,
    encoder: bool = True,
) -> Comparison:
    """Score two texts. `digits` lets tokens with digits match others, as words do."""
    sent = [named(a).text, named(b).text]
    for text in sent:
        check_length([text], MAX_CHARACTERS, "A text to compare")
    word_ids = WordIds(model)
    typed = [model.tokens(text) for text in sent]
    first, second = (
        Text(tokens, word_ids.of_words(token.word for token in tokens))
        for tokens in cut_alike(model, sent, typed)
    )
    pairs = sorted(_align(word_ids, first, second, digits))
    left, right = _occurrences(word_ids, first, typed[0]), _occurrences(word_ids, second, typed[1])
    aligned = [
        AlignedPair(a=left[i], b=right[j], kind=kind_of(match), match=round(match, 6))
        for i, j, match in pairs
    ]
    matched_a = sum(pair.match * pair.a.weight for pair in aligned)
    matched_b = sum(pair.match * pair.b.weight for pair in aligned)
    total_a, total_b = (sum(word.weight for word in side) for side in (left, right))
    used_a, used_b = {i for i, _, _ in pairs}, {j for _, j, _ in pairs}
    shares = Shares(words=_score(matched_a + matched_b, total_a + total_b))
    if (used := encoder_of(model, encoder)) and left and right:
        likeness = above_chance(used, used.encode(sent).prod(axis=0).sum(keepdims=True)).item()
        shares.words = round(shares.words * (1 - _ENCODER_SHARE), 6)
        shares.encoder = round(likeness * _ENCODER_SHARE, 6)
    return Comparison(
        model=model.label,
        score=round(shares.words + (shares.encoder or 0), 6),
        shares=shares,
        coverage=Coverage(a=_share(matched_a, total_a), b=_share(matched_b, total_b)),
        aligned=aligned,
        substituted=[pair for pair in aligned if pair.kind != "same"],
        unaligned=Unaligned(
            a=[word for i, word in enumerate(left) if i not in used_a],
            b=[word for j, word in enumerate(right) if j not in used_b],
        ),
    )


def _score(matched: float, total: float) -> float:
    if not matched:
        return 0
    missed = (total - matched) * (1 + _SHORT_TEXT_WEIGHT / total)
    return _share(matched, matched + missed)


def _share(part: float, whole: float) -> float:
    return round(part / whole, 6) if whole else 0


def _occurrences(word_ids: WordIds, text: Text, typed: list[Token]) -> list[WeightedOccurrence]:
    whole = set(typed)
    cut_off = [token.word.isdigit() and token not in whole for token in text.tokens]
    weights = np.where(cut_off, _NUMBER_IN_NAME, traits(word_ids, text.ids).weights())
    return [
        WeightedOccurrence(word=word, start=start, end=end, weight=weight)
        for (word, start, end), weight in zip(text.tokens, weights.round(6).tolist(), strict=True)
    ]


def _align(word_ids: WordIds, a: Text, b: Text, digits: bool) -> Iterator[tuple[int, int, float]]:
    """Positions in a and b, with their match: the same words first, then the best of the rest."""
    left, right = _positions(a), _positions(b)
    for word in left.keys() & right.keys():
        yield from _pair_off(left[word], right[word], 1)
    rows, columns = _still_waiting(word_ids, left), _still_waiting(word_ids, right)
    if not (len(rows) and len(columns)):
        return
    table = match_table(
        word_ids.model, traits(word_ids, rows), traits(word_ids, columns), digits=digits
    )
    favourites = {*enumerate(table.argmax(axis=1).tolist())}
    favourites |= {(i, j) for j, i in enumerate(table.argmax(axis=0).tolist())}
    for i, j in sorted(favourites, key=lambda cell: (-table[cell], cell)):
        if table[i, j]:
            yield from _pair_off(left[rows[i]], right[columns[j]], float(table[i, j]))


def _positions(text: Text) -> _Waiting:
    positions: _Waiting = {}
    for position, word in enumerate(text.ids.tolist()):
        positions.setdefault(word, deque()).append(position)
    return positions


def _still_waiting(word_ids: WordIds, positions: _Waiting) -> Array:
    """By spelling, so that ties fall the same way whichever text came first."""
    words = (word for word, waiting in positions.items() if waiting)
    return np.array(sorted(words, key=word_ids.word), np.int64)


def _pair_off(
    left: deque[int], right: deque[int], match: float
) -> Iterator[tuple[int, int, float]]:
    while left and right:
        yield left.popleft(), right.popleft(), match
