import itertools
import random
import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import reuse_texts as texts
from tests.corpora import themed_text, zipf_text
from tests.reuse_texts import ASSIGNMENT, BEES, BREAD, CHESS, LIGHTHOUSE, READING, SAME_TOPIC
from wordkin.errors import InputError, LimitExceeded
from wordkin.reuse import alignment
from wordkin.reuse import check as module
from wordkin.reuse.check import reuse, reuse_batch
from wordkin.reuse.seeds import PER_UNIT

COPIED = " ".join(LIGHTHOUSE[1:3])
TO_CYRILLIC = str.maketrans("aceopxyAIT", "асеорхуАІТ")


def cut(passage, text, source):
    return text[passage.start : passage.end], source[passage.source_start : passage.source_end]


def test_a_copy_is_found_to_the_character_on_both_sides(space):
    essay, source = f"😀 {BREAD} {COPIED} {BEES}", f"𝒜 {READING}"
    found = reuse(space, essay, [CHESS, {"id": "guide", "text": source}])
    (passage,) = found.passages
    assert cut(passage, essay, source) == (COPIED, COPIED) == (passage.text, passage.source_text)
    assert (passage.kind, passage.source, passage.source_id) == ("verbatim", 1, "guide")
    share = len(COPIED.split()) / len(f"{BREAD} {COPIED} {BEES}".split())
    assert found.score == found.verbatim == pytest.approx(share, abs=1e-6)
    assert [(one.index, one.id, one.score) for one in found.sources] == [(1, "guide", found.score)]


@pytest.mark.parametrize("essay", [SAME_TOPIC, BREAD])
def test_independent_writing_is_not_flagged(space, essay):
    found = reuse(space, essay, [READING])
    assert (found.score, found.passages, found.sources) == (0, [], [])


def test_a_sentence_of_ones_own_between_two_copies_is_left_alone(space):
    essay = f"{LIGHTHOUSE[0]} The keepers must have hated the weather there. {LIGHTHOUSE[2]}"
    assert [one.text for one in reuse(space, essay, [READING]).passages] == LIGHTHOUSE[0:3:2]


def test_a_quotation_inside_sentences_is_cut_out_exactly(space):
    quoted = "to launch the boat. A clockwork motor, wound by hand every forty minutes, turned"
    essay = f"{BREAD} My uncle never once managed {quoted} his roasting spit all evening. {BEES}"
    (passage,) = reuse(space, essay, [READING]).passages
    assert (passage.kind, passage.text, passage.source_text) == ("verbatim", quoted, quoted)


DISGUISES = {
    "look-alikes": lambda text: text.translate(TO_CYRILLIC),
    "Greek look-alikes": lambda text: text.translate(str.maketrans("ovAI", "ονΑΙ")),
    "zero-width characters": "\u200b".join,
    "rarer invisible characters": lambda text: text.replace("e", "e\u2063").replace("a", "a\u034f"),
    "full width": lambda text: text.translate({code: code + 0xFEE0 for code in range(97, 123)}),
    "capitals": str.upper,
    "hard wraps": lambda text: "\r\n".join(textwrap.wrap(text, 20)),
    "odd spaces": lambda text: text.replace(" ", "\u00a0 "),
}


@pytest.mark.parametrize("disguise", DISGUISES.values(), ids=DISGUISES)
def test_disguises_are_seen_through_on_either_side(space, disguise):
    hidden = disguise(COPIED)
    essay = f"{BREAD} {hidden} {BEES}"
    (passage,) = reuse(space, essay, [READING]).passages
    assert (passage.kind, cut(passage, essay, READING)) == ("verbatim", (hidden, COPIED))
    (passage,) = reuse(space, READING, [essay]).passages
    assert (passage.kind, cut(passage, READING, essay)) == ("verbatim", (COPIED, hidden))


@pytest.mark.parametrize(
    ("original", "other", "disguise"),
    [
        (texts.RUSSIAN, texts.OTHER_RUSSIAN, str),
        (texts.RUSSIAN, texts.OTHER_RUSSIAN, str.upper),
        (texts.RUSSIAN, texts.OTHER_RUSSIAN, lambda t: t.translate(str.maketrans("аеоС", "aeoC"))),
        (texts.GREEK, texts.OTHER_GREEK, lambda t: t.translate(str.maketrans("οΟν", "oOv"))),
        (texts.GREEK, texts.OTHER_GREEK, lambda t: unicodedata.normalize("NFD", t)),
        (texts.CHINESE, texts.OTHER_CHINESE, str),
    ],
)
def test_other_scripts(space, original, other, disguise):
    (passage,) = reuse(space, f"{other} {disguise(original)}", [original]).passages
    assert (passage.kind, passage.text) == ("verbatim", disguise(original))
    assert reuse(space, other, [original]).score == 0


def test_shuffled_sentences_are_each_traced(space):
    shuffled = [LIGHTHOUSE[number] for number in (3, 0, 4, 2, 1)]
    found = reuse(space, " ".join(shuffled), [READING])
    assert [(one.text, one.source_text) for one in found.passages] == [(s, s) for s in shuffled]
    assert found.verbatim == 1


def test_reordered_clauses_are_reworded(space):
    reordered = (
        "After three colliers sank there in a single winter, the lighthouse was built on a "
        "granite reef in 1874."
    )
    found = reuse(space, f"{BREAD} {reordered} {BEES}", [READING])
    (passage,) = found.passages
    assert (passage.text, passage.source_text) == (reordered, LIGHTHOUSE[0])
    assert (passage.kind, found.verbatim) == ("reworded", 0)


def test_only_good_substitutions_are_listed_with_their_offsets(space):
    source = "Last spring our neighbour parked a rusty truck beside the orchard gate and poured "
    source += "coffee for twelve pickers while his dog slept under the ladders."
    swaps = {"truck": "lorry", "coffee": "tea", "dog": "cat", "twelve": "fifteen"}
    swaps |= {"ladders": "ladder"}
    essay = source
    for old, new in swaps.items():
        essay = essay.replace(old, new)
    essay = f"{BEES} {essay.translate(TO_CYRILLIC)}"
    (passage,) = reuse(space, essay, [source]).passages
    listed = {one.source_word: one for one in passage.substitutions}
    assert {old: one.word for old, one in listed.items()} == {
        old: new.translate(TO_CYRILLIC) for old, new in swaps.items() if old != "twelve"
    }
    assert all(cut(one, essay, source) == (one.word, old) for old, one in listed.items())
    assert 0.5 < listed["truck"].score < 1
    assert (passage.kind, passage.words - passage.identical_words) == ("reworded", len(swaps))


def test_the_models_synonyms_reveal_what_exact_words_do_not(space, build_text):
    source = "Somebody fed the furry rabbit, drove a dented van, tuned the antique cello and "
    source += "sipped some bitter cocoa. They groomed a hungry goat, parked the noisy bus, "
    source += "plucked a wooden banjo and spilled the cold milk."
    essay = "Somebody petted the tame fox, repaired a rusty jeep, played the mellow harp and "
    essay += "sipped some bitter cider. They groomed a wild sheep, fuelled the fast taxi, "
    essay += "practised a resonant lute and spilled the hot juice."
    assert reuse(space, essay, [source]).score == 1
    assert reuse(build_text(themed_text(20), dim="none"), essay, [source]).score == 0


def test_the_closest_source_has_a_passage(space):
    paraphrase = READING.replace("rowed", "sailed").replace("enormous", "great")
    found = reuse(space, f"{COPIED} {BEES}", [paraphrase, READING, BEES])
    assert [(one.source, one.kind) for one in found.passages] == [(1, "verbatim"), (2, "verbatim")]
    assert sum(one.score for one in found.sources) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize(
    "quoted",
    [
        ASSIGNMENT,
        ASSIGNMENT.upper(),
        "I describe in roughly five hundred words one building which changed the lives of people "
        "who worked in it, and explain what sources I consulted.",
    ],
)
def test_ignored_text_is_not_flagged(space, quoted):
    essay, source = f"{quoted} {BREAD}", f"{ASSIGNMENT} {READING}"
    assert reuse(space, essay, [source]).score > 0.3
    assert reuse(space, essay, [source], ignore=[ASSIGNMENT]).passages == []


def test_a_copy_stops_at_ignored_text_which_counts_for_nothing(space):
    found = reuse(space, READING, [READING], ignore=LIGHTHOUSE[2])
    assert [one.text for one in found.passages] == [
        " ".join(LIGHTHOUSE[:2]),
        " ".join(LIGHTHOUSE[3:]),
    ]
    assert (found.score, found.words) == (1, len(READING.split()) - len(LIGHTHOUSE[2].split()))


@pytest.mark.parametrize("nothing", ["", " \n", "?!", "\u200b", "\ud800", "word"])
def test_texts_with_little_or_nothing(space, nothing):
    assert reuse(space, nothing, [nothing], ignore=[nothing]).score == 0
    assert reuse(space, nothing, [READING]).score == reuse(space, READING, [nothing]).score == 0
    assert reuse_batch(space, [nothing, READING, nothing, READING]).pairs_found == 1


def test_a_short_text_that_is_all_copied(space):
    assert (
        reuse(space, "Honeybees dance inside hives.", ["Honeybees dance inside hives."]).score == 1
    )
    assert reuse(space, "The cat sat on the mat.", ["The cat sat on the mat."]).verbatim == 1
    assert reuse(space, "The cat sat on the mat.", ["The goat ate all of the hay."]).score == 0


def test_half_a_surrogate_pair_is_one_character(space):
    essay = BEES.replace(" where ", " \ud83d where ")
    assert [one.text for one in reuse(space, essay, [BEES]).passages] == [essay]


def test_empty_lists(space):
    assert reuse(space, READING, []).score == 0
    assert reuse_batch(space, []).pairs == reuse_batch(space, [], [READING]).pairs == []


PIECES = st.lists(
    st.sampled_from([*LIGHTHOUSE, *READING.split(", "), BEES, ASSIGNMENT, "\n\n", "“", "é\u200d"])
    | st.text(max_size=5),
    max_size=8,
).map(" ".join)


@given(PIECES, st.lists(PIECES, max_size=3), st.lists(PIECES, max_size=1))
def test_passages_are_consistent_whatever_the_texts(space, essay, sources, ignore):
    found = reuse(space, essay, sources, ignore=ignore)
    assert all(a.end <= b.start for a, b in itertools.pairwise(found.passages))
    words = sum(one.words for one in found.passages)
    assert words <= found.words
    assert found.score * found.words == pytest.approx(words, abs=0.01)
    for one in found.passages:
        assert cut(one, essay, sources[one.source]) == (one.text, one.source_text)
        letters = [[c for c in t.lower() if c.isalnum()] for t in (one.text, one.source_text)]
        assert one.kind == "reworded" or letters[0] == letters[1]
        for swap in one.substitutions:
            assert one.start <= swap.start < swap.end <= one.end
            assert one.source_start <= swap.source_start < swap.source_end <= one.source_end


def pairs_of(found):
    return [(pair.text, pair.source_in, pair.source) for pair in found.pairs]


def test_a_class_gives_each_pair_once_and_the_worst_first(space):
    essays = [f"{BREAD} {BEES}", SAME_TOPIC, {"id": 7, "text": BEES}, f"{CHESS} {COPIED}"]
    essays = [f"{ASSIGNMENT} {essay}" if isinstance(essay, str) else essay for essay in essays]
    found = reuse_batch(space, essays, [{"id": "guide", "text": READING}], ignore=[ASSIGNMENT])
    assert pairs_of(found) == [(2, "texts", 0), (3, "sources", 0)]
    first, second = found.pairs
    assert (first.text_id, first.score, second.source_id) == (7, 1, "guide")
    assert cut(first.passages[0], BEES, essays[0]) == (BEES, BEES)
    assert second.passages[0].text == COPIED
    assert [text.score > 0 for text in found.texts] == [True, False, True, True]


def test_pairs_can_be_limited(space):
    essays = [f"{BREAD} {BEES}", BEES, f"{CHESS} {COPIED}"]
    by_count = reuse_batch(space, essays, [READING], max_pairs=1)
    by_score = reuse_batch(space, essays, [READING], min_score=0.9)
    assert pairs_of(by_count) == pairs_of(by_score) == [(1, "texts", 0)]
    assert (by_count.pairs_found, by_score.pairs_found) == (2, 1)


def test_sharing_a_reading_does_not_make_two_essays_a_pair(space):
    found = reuse_batch(space, [f"{BREAD} {COPIED}", f"{BEES} {COPIED}"], [READING])
    assert sorted(pairs_of(found)) == [(0, "sources", 0), (1, "sources", 0)]


def test_a_small_ring_gives_all_its_pairs(space):
    assert reuse_batch(space, [READING] * 7).pairs_found == 21


@pytest.fixture
def aligned(monkeypatch):
    """How many pairs of units each call has aligned: the bulk of the work."""
    counts, align = [], alignment.Aligner.align

    def counting(self, units, *rest):
        counts.append(len(units))
        return align(self, units, *rest)

    monkeypatch.setattr(alignment.Aligner, "align", counting)
    return counts


def test_a_class_of_copies_takes_linear_work(space, aligned):
    found = reuse_batch(space, [COPIED] * 150)
    assert all(text.score == 1 for text in found.texts)
    assert all(pair.score == 1 for pair in found.pairs)
    assert sum(aligned) <= 150 * 2 * (PER_UNIT + 2)


def test_a_sentence_repeated_takes_linear_work_and_is_one_passage(space, aligned):
    sentence = f"{LIGHTHOUSE[0]} "
    (passage,) = reuse(space, sentence * 300, [sentence * 3000]).passages
    assert passage.text == (sentence * 300).strip()
    assert sum(aligned) <= 300
    assert reuse(space, sentence, [sentence * 3000]).score == 1


def test_a_copy_is_found_in_a_long_text_without_punctuation(space):
    words = zipf_text(lines=600).split()
    random.Random(0).shuffle(words)
    copied, source = " ".join(words[5000:5100]), " ".join(words[:10_000])
    essay = " ".join([*words[10_000:10_333], copied, *words[11_000:11_300]])
    (passage,) = reuse(space, essay, [source]).passages
    assert cut(passage, essay, source) == (copied, copied)


def test_limits_and_wrong_arguments(space, monkeypatch):
    with pytest.raises(LimitExceeded, match="20,000 texts"):
        reuse_batch(space, ["a"] * (module.MOST_TEXTS + 1))
    with pytest.raises(LimitExceeded, match="50,000,000 characters"):
        reuse(space, "a", ["b" * 1_000_000] * 50)
    with pytest.raises(InputError, match="sources is a list"):
        reuse(space, "a", READING)
    with pytest.raises(InputError, match="min_score"):
        reuse_batch(space, [], min_score=float("nan"))
    with pytest.raises(InputError, match="max_pairs"):
        reuse_batch(space, [], max_pairs=0)
    monkeypatch.setattr("wordkin.reuse.texts.MOST_WORDS", 100)
    with pytest.raises(LimitExceeded, match="100 words"):
        reuse(space, READING, [READING])
