"""Keyness: how much more a corpus uses a word or term than general language does.

Scores are in bits. The weights were chosen with ACTER in view; `scripts/bench/terms.py` measures.
"""

from collections.abc import Collection, Iterator

import numpy as np

from wordkin.arrays import Array
from wordkin.pipeline.corpus.vocabulary import Vocabulary
from wordkin.pipeline.terms.general import general_shares
from wordkin.pipeline.terms.grammar import can_be_noun_phrase, is_doubtful
from wordkin.text.language import Language
from wordkin.text.terms import singular

_MILLION = 1e6
_LEAST_RATIO = 1  # a key word is at least twice as frequent here
_DEFINED, _LINKED, _DOUBTFUL = 2, -1, -3  # added to a multi-word term's score
_RARE_SINGULAR = 0.2  # of the plural's count; below it, the plural is the word, as "statistics"


def key_terms(
    vocabulary: Vocabulary,
    prose_counts: Array,
    phrase_counts: Array,
    defined: Collection[int],
    language: Language,
) -> tuple[Array, Array]:
    """The ids of the key words and terms, best first, and their scores.

    `phrase_counts` are a term's uses as a whole noun phrase. `defined` entries are always key.
    """
    here = prose_counts * _MILLION / max(prose_counts[~vocabulary.is_term].sum(), 1)
    there = _MILLION * general_shares(vocabulary.words, language.code)
    ratios = np.log2((here + 1) / (there + 1))  # the "simple maths" of Kilgarriff (2009)
    # Many uses in a single document are weak evidence.
    uses = np.where(vocabulary.is_term, phrase_counts, prose_counts)
    evidence = np.log2((uses + 1.0) * vocabulary.document_counts) / 2
    scores = (evidence + ratios) / 2
    is_key = np.isin(np.arange(len(scores)), [*defined, *_key_words(vocabulary, ratios, language)])
    names = vocabulary.name_likeness > 0
    for term in vocabulary.terms.tolist():
        # General language has no figure for a term, so its most ordinary word stands in.
        words = language.tokenizer.words(vocabulary.words[term])
        content = [word for word in words if not language.is_function_word(word)] or words
        own = [ratios.item(vocabulary.ids[w]) for w in content if w in vocabulary.ids] or [0]
        doubtful = term not in defined and is_doubtful(content, names[term], language)
        added = (_DEFINED * (term in defined), _LINKED * (content != words), _DOUBTFUL * doubtful)
        scores[term] = evidence[term] + min(own) / 4 + sum(added)
        is_key[term] |= max(own) > 0
    ids = np.flatnonzero(is_key).astype(np.int32)
    ids = ids[np.argsort(-scores[ids], kind="stable")]
    return ids, scores[ids].astype(np.float32)


def _key_words(vocabulary: Vocabulary, ratios: Array, language: Language) -> Iterator[int]:
    """Content words, without the plurals of those that are listed in the singular."""
    frequent = (ratios > _LEAST_RATIO) & ~vocabulary.is_term & ~vocabulary.is_identifier
    for id in np.flatnonzero(frequent).tolist():
        word = vocabulary.words[id]
        if len(word.encode()) <= 2 or word[0].isdigit() or not any(map(str.isalpha, word)):
            continue
        if language.is_function_word(word) or not can_be_noun_phrase([word], language):
            continue
        one = vocabulary.ids.get(singular(word, language.code), id)
        is_rare = vocabulary.counts[one] < _RARE_SINGULAR * vocabulary.counts[id]
        if one == id or is_rare or not frequent[one]:
            yield id
