"""The terms stage: from a vocabulary of words to one with terms, abbreviations and identifiers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from wordkin.arrays import Array
from wordkin.pipeline.corpus.shards import RARE, Shard
from wordkin.pipeline.corpus.vocabulary import (
    EncodedShard,
    Entry,
    Vocabulary,
    encode,
    ranked,
    select,
)
from wordkin.pipeline.runtime.runner import Runner
from wordkin.pipeline.terms import abbreviations, candidates, matching, ngrams
from wordkin.pipeline.terms.candidates import Candidate
from wordkin.pipeline.terms.general import general_shares
from wordkin.pipeline.terms.grammar import roles_of
from wordkin.pipeline.terms.identifiers import find_identifiers
from wordkin.pipeline.terms.keyness import key_terms
from wordkin.pipeline.terms.usage import Usage, term_usage, word_usage
from wordkin.recipe import Recipe
from wordkin.store.parts import Terms
from wordkin.text.terms import LONGEST_TERM, term_key

_FEWEST_SIGHTINGS = 3  # whatever --min-count says: fewer are mostly luck
# A term's row costs as much time and space as a word's.
_LEAST_ROOM, _WORDS_PER_TERM = 5000, 12
_NGRAMS_PER_TERM = 6
_ENOUGH_PROSE = 5  # occurrences, to learn a vector from


def add_terms(
    runner: Runner, shards: Sequence[Shard], words: Vocabulary, recipe: Recipe
) -> tuple[Vocabulary, list[EncodedShard], Terms]:
    return _TermStage(runner, shards, words, recipe).run()


class _TermStage:
    """It numbers a `lexicon`: the vocabulary's words, and then others that terms may need."""

    def __init__(
        self, runner: Runner, shards: Sequence[Shard], words: Vocabulary, recipe: Recipe
    ) -> None:
        self.runner, self.words, self.recipe = runner, words, recipe
        self.key = partial(term_key, language=recipe.language.code)
        self.glossary = {" ".join(recipe.tokenizer.words(t)) for t in recipe.glossary_terms} - {""}
        defined = abbreviations.defined(shards, recipe)
        self.lexicon = self._lexicon([*self.glossary, *(form for pair in defined for form in pair)])
        self.ids = {word: id for id, word in enumerate(self.lexicon)}
        self.keys = list(map(self.key, self.lexicon))
        self.shards = encode(runner, shards, self.lexicon)
        self.usage = Usage.summed(len(self.lexicon), runner.stream(word_usage, self.shards))
        self.pairs = abbreviations.chosen(defined, self.ids, self.usage, recipe.language.code)
        self.general = general_shares(self.lexicon, recipe.language.code)

    def _lexicon(self, wanted: list[str]) -> list[str]:
        others = {word for entry in wanted for word in entry.split()}
        others |= self.recipe.language.stop_words
        return [*self.words.words, *sorted(others.difference(self.words.words))]

    def run(self) -> tuple[Vocabulary, list[EncodedShard], Terms]:
        required = self.glossary.union(*self.pairs)
        is_identifier = find_identifiers(self.lexicon, self.usage, self.general)
        is_identifier[[self.ids[entry] for entry in required if entry in self.ids]] = False
        terms = self._terms(required, is_identifier)
        names = {key: term.name(self.recipe.language.code) for key, term in terms.items()}
        trie = matching.build_trie(self.keys, self._spellings(terms))
        shards = self.runner.run(
            partial(matching.with_terms, self.runner.folder, trie), self.shards
        )
        usage = Usage.summed(len(terms), self.runner.stream(term_usage, shards))

        def name_of(entry: str) -> str:
            return names.get(self.key(entry), entry) if " " in entry else entry

        entries = self.usage.entries(self.lexicon) + usage.entries(names.values())
        vocabulary = self._vocabulary(entries, set(map(name_of, required)))
        ids = vocabulary.ids
        new_ids = np.array([ids.get(entry.word, RARE) for entry in entries], np.int32)
        word_ids, term_ids = np.split(new_ids, [len(self.lexicon)])
        shards = self.runner.run(
            partial(_renumbered, self.runner.folder, word_ids, term_ids), shards
        )

        def by_new_id(*figures: Array) -> Array:
            return np.asarray(np.concatenate(figures)[np.argsort(new_ids)[-len(ids) :]])

        identifiers = np.sort(word_ids[is_identifier & (word_ids != RARE)])
        prose_counts = by_new_id(self.usage.prose_counts, usage.prose_counts)
        pairs = [(ids.get(short), ids.get(name_of(long))) for short, long in self.pairs]
        linked = tuple((a, b) for a, b in pairs if a is not None and b is not None and a != b)
        vocabulary = replace(
            vocabulary,
            terms=np.sort(term_ids[term_ids != RARE]),
            identifiers=identifiers,
            in_little_prose=np.union1d(np.flatnonzero(prose_counts < _ENOUGH_PROSE), identifiers),
            abbreviations=linked,
        )
        phrases = np.array([term.phrases for term in terms.values()], np.int64)
        key_ids, scores = key_terms(
            vocabulary,
            prose_counts,
            by_new_id(np.zeros(len(self.lexicon), np.int64), phrases),
            {ids[name] for name in map(name_of, required) if name in ids},
            self.recipe.language,
        )
        stored = np.array(linked, np.int32).reshape(-1, 2)
        return vocabulary, shards, Terms(vocabulary.terms, key_ids, scores, stored, identifiers)

    def _terms(self, required: set[str], is_identifier: Array) -> dict[str, Candidate]:
        """By their keys."""
        selection, language = self.recipe.selection, self.recipe.language
        seen, keys = dict[str, Candidate](), list[str]()
        if selection.phrases:
            room = max(_LEAST_ROOM, len(self.words.words) // _WORDS_PER_TERM)
            eligible = ~is_identifier & (np.arange(len(self.lexicon)) < len(self.words.words))
            roles = roles_of(self.lexicon, eligible, language)
            counted = ngrams.commonest(self.runner, self.shards, roles, _NGRAMS_PER_TERM * room)
            seen = candidates.grouped(counted, self.lexicon, self.keys, self.usage.prose_counts)
            keys = candidates.chosen(seen, language, selection.phrase_threshold, room)
        terms = {key: seen[key] for key in keys}
        for entry in sorted(required):
            if 0 < entry.count(" ") < LONGEST_TERM:
                key = self.key(entry)
                terms.setdefault(key, seen.get(key) or Candidate(Counter())).spellings[entry] += 0
        # A parser's word may hold a space.
        return {
            key: term for key, term in terms.items() if self.ids.keys().isdisjoint(term.spellings)
        }

    def _spellings(self, terms: dict[str, Candidate]) -> Iterator[tuple[list[str], int]]:
        for id, term in enumerate(terms.values()):
            for spelling in term.spellings:
                for words in (spelling, spelling.replace("-", " ")):
                    yield list(map(self.key, words.split())), id

    def _vocabulary(self, entries: list[Entry], required: set[str]) -> Vocabulary:
        """A required entry needs one occurrence. The glossary's are the last to be cut off."""
        selection, words = self.recipe.selection, len(self.words.words)
        for_terms = {"min_count": max(selection.min_count, _FEWEST_SIGHTINGS)}
        terms = select(entries[len(self.lexicon) :], selection.model_copy(update=for_terms))
        any_count = selection.model_copy(update={"min_count": 1, "min_docs": 1})
        wanted = select((entry for entry in entries if entry.word in required), any_count)
        kept = sorted(
            {*entries[:words], *terms, *wanted},
            key=lambda entry: (entry.word not in self.glossary, -entry.occurrences, entry.word),
        )
        allowed = [
            e for e in kept if " " not in e.word or not any(map(selection.drops, e.word.split()))
        ]
        return ranked(allowed[: selection.max_vocab], self.words.tokens, self.words.types)


def _renumbered(
    folder: Path, word_ids: Array, term_ids: Array, shard: EncodedShard
) -> EncodedShard:
    return shard.renumbered(folder, word_ids, term_ids)
