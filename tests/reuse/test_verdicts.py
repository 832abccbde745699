"""Verdicts that must stand up when a student disputes them."""

import pytest

from tests.reuse_texts import BEES, BREAD, CHESS, LIGHTHOUSE, READING, SAME_TOPIC
from wordkin.errors import InputError
from wordkin.reuse.check import reuse, reuse_batch

REWORDED = [
    "In 1874 the lighthouse was put up on a granite reef, because three colliers had been lost "
    "there in a single winter.",
    "Whenever the weather allowed, its keepers would take the boat ashore to buy paraffin and "
    "flour for the month.",
    "The enormous lens floated on a bath of mercury and was turned by a clockwork motor that "
    "somebody wound every forty minutes.",
]


def kinds(found):
    return [(passage.kind, passage.text) for passage in found.passages]


def test_stray_marks_that_cut_sentences_leave_a_copy_verbatim(space):
    essay = READING.replace("The lighthouse", "The lighthouse?").replace("motor,", "motor? ")
    assert kinds(reuse(space, essay, [READING])) == [("verbatim", essay)]


def test_moved_items_of_a_list_are_verbatim(space):
    items = [sentence.rstrip(".") for sentence in LIGHTHOUSE[:3]]
    source = "\n".join(f"{number}. {item}" for number, item in enumerate(items, 1))
    moved = [items[1], items[2], items[0]]
    found = reuse(space, ";\n".join(f"* {item}" for item in moved), [source])
    assert kinds(found) == [("verbatim", item) for item in moved]


def test_joined_sentences_have_one_kind_in_both_directions(space):
    apart = f"Each keeper was given a narrow bunk. Every bunk faced the granite wall. {BEES}"
    joined = apart.replace(". Every", ", and every")
    there, back = reuse(space, joined, [apart]), reuse(space, apart, [joined])
    assert [(one.kind, one.text, one.source_text) for one in there.passages] == [
        (one.kind, one.source_text, one.text) for one in back.passages
    ]
    assert [one.kind for one in there.passages] == ["verbatim", "verbatim"]


def test_a_long_copy_in_a_reworded_sentence_is_verbatim(space):
    source = f"{LIGHTHOUSE[2][:-1]}, and the keepers hated the noise that it made at night."
    essay = f"{LIGHTHOUSE[2][:-1]}, whose noise at night the keepers hated."
    found = reuse(space, essay, [source])
    assert kinds(found) == [
        ("verbatim", LIGHTHOUSE[2][:-1]),
        ("reworded", "whose noise at night the keepers hated."),
    ]


@pytest.mark.parametrize("around", [LIGHTHOUSE[:3], REWORDED], ids=["copies", "rewordings"])
def test_a_sentence_with_nothing_from_the_source_is_never_marked(space, around):
    pies = "My aunt bakes apple pies on Sundays."
    found = reuse(space, " ".join([around[0], pies, *around[1:]]), [READING])
    assert [one.text for one in found.passages] == [around[0], " ".join(around[1:])]


@pytest.mark.parametrize("taken", [LIGHTHOUSE[:1], REWORDED], ids=["copied", "reworded"])
def test_a_short_neighbour_is_not_marked_for_one_word(space, taken):
    found = reuse(space, " ".join(["I like lighthouses.", *taken, "What a lens!"]), [READING])
    assert [one.text for one in found.passages] == [" ".join(taken)]


@pytest.mark.parametrize("joint", [". ", ", and "])
def test_a_source_sentence_that_was_skipped_is_not_marked(space, joint):
    essay = f"{REWORDED[0][:-1]}{joint}{REWORDED[2]}"
    found = reuse(space, essay, [READING])
    assert found.score == 1
    assert [
        one.source_text[:-1] in LIGHTHOUSE[n] for n, one in zip((0, 2), found.passages, strict=True)
    ] == [True, True]


@pytest.mark.parametrize(
    "address", ["https://example.org/a/b_(c)/the-old-lamp?x=1", 'notes/old-lamp.md "The old lamp"']
)
def test_a_links_address_is_no_wording(space, address):
    essay = READING.replace("granite reef", f"[granite reef]({address})")
    found = reuse(space, essay, [READING])
    assert (kinds(found), found.words) == ([("verbatim", essay)], len(READING.split()))


def test_a_shared_url_is_no_copy(space):
    url = (
        "https://example.org/news/how-the-last-keeper-of-the-granite-reef-left-with-his-ginger-cat"
    )
    assert reuse(space, f"{BEES} See {url}.", [f"{BREAD} {url}"]).passages == []


def test_tags_in_a_text_are_text(space):
    essay = f"A page's name goes in the <title> element, and <b> is for bold.\n\n{BEES}"
    assert kinds(reuse(space, essay, [BEES])) == [("verbatim", BEES)]


def test_a_passage_says_where_its_source_goes_on(space):
    (middle,) = reuse(space, LIGHTHOUSE[2], [READING]).passages
    assert (middle.source_before[0], middle.source_after[-1]) == ("…", "…")
    assert f" {middle.source_before[1:]}{middle.source_text}{middle.source_after[:-1]} " in READING
    (whole,) = reuse(space, BEES, [BEES]).passages
    assert whole.source_before == whole.source_after == ""


def test_similarity_ranks_what_falls_short_of_a_passage(space):
    found = reuse(space, SAME_TOPIC, [CHESS, READING, "xyzzy"])
    assert [one.source for one in found.near_misses] == [1, 0, 2]
    close, far, nothing = (one.similarity for one in found.near_misses)
    assert 1 > found.similarity == close > far > nothing == found.score == 0
    # dog and ran weigh 1 each, and "the", used twice, a half.
    assert reuse(space, "The dog ran, the", ["the dog"]).similarity == 1.5 / 2.5
    batch = reuse_batch(space, [SAME_TOPIC, BEES, BEES], [READING])
    assert [(pair.text, pair.source, pair.similarity) for pair in batch.pairs] == [(1, 2, 1)]
    first, *rest = batch.near_misses
    assert (first.text, first.source_in, first.similarity, len(rest)) == (0, "sources", close, 4)


def test_sources_are_ranked_by_the_unquoted_share(space):
    found = reuse(space, f"“{READING}” {BEES}", [READING, BEES])
    assert [(one.index, one.unquoted > 0) for one in found.sources] == [(1, True), (0, False)]


def test_one_like_sentence_is_not_enough_but_several_are(space):
    assert reuse(space, f"{SAME_TOPIC} {REWORDED[1]}", [READING]).score == 0
    assert reuse(space, " ".join(REWORDED), [READING]).score == 1


def test_a_formula_is_nobodys(space):
    formula = "P(A | B) = P(B | A) P(A) / P(B), P(B) = P(B | A) P(A) + P(B | C) P(C)."
    assert reuse(space, f"{BEES} {formula}", [f"{BREAD} {formula}"]).score == 0


def test_a_verdict_does_not_depend_on_the_other_sources(space):
    essay = f"{BREAD} {' '.join(REWORDED)}"
    alone = reuse(space, essay, [READING])
    assert reuse(space, essay, [READING, *[SAME_TOPIC] * 30]).passages == alone.passages != []


def drafts(count, named):
    own = {"ada": f"{BREAD} {' '.join(LIGHTHOUSE[:3])}", "bo": f"{CHESS} {' '.join(REWORDED)}"}
    return [
        {"id": author, "text": f"Draft {number}.\n\n{text}", "author": author if named else None}
        for author, text in own.items()
        for number in range(count)
    ]


@pytest.mark.parametrize("count", [2, 8, 20])
@pytest.mark.parametrize("named", [True, False])
def test_drafts_do_not_hide_a_copy(space, count, named):
    found = reuse_batch(space, drafts(count, named))
    paired = {frozenset((pair.text_id, pair.source_id)) for pair in found.pairs}
    own = set() if named else {frozenset(["ada"]), frozenset(["bo"])}
    assert paired == {frozenset(["ada", "bo"]), *own}
    assert all(text.score > 0.5 for text in found.texts)


def test_an_authors_own_source_is_left_out(space):
    essay = {"text": BEES, "author": 7}
    assert reuse(space, essay, [essay]).score == 0
    assert reuse(space, essay, [{"text": BEES, "author": 8}]).score == 1
    with pytest.raises(InputError, match="author"):
        reuse(space, {"text": BEES, "author": []}, [])


TAMPERED = {
    "hair spaces": (lambda text: text.replace("e", "\u200ae"), "hidden_characters"),
    "hair spaces for spaces": (lambda text: text.replace(" ", "\u200a"), "hidden_characters"),
    "zero-width gaps": (lambda text: text.replace(" ", "\u200b"), "hidden_characters"),
    "a white letter": (lambda text: text.replace(" ", "i").replace(".i", ". "), "missing_spaces"),
    "look-alikes": (lambda text: text.replace("e", "е"), "mixed_alphabets"),
}


@pytest.mark.parametrize(("tamper", "kind"), TAMPERED.values(), ids=TAMPERED)
def test_a_tampered_copy_is_found_and_flagged(space, tamper, kind):
    essay = tamper(BEES)
    found = reuse(space, essay, [BEES])
    assert kinds(found) == [("verbatim", essay)]
    assert [sign.kind for sign in found.tampering] == [kind]


@pytest.mark.parametrize(
    "innocent",
    [
        BEES.replace("e", "\u00ade"),
        "Quoi\u202f? 10\u202f000\u202fkm\u202f! " * 9,
        "می\u200cخواهم " * 20,
        "TNFα and μm and IT-компания " * 9,
        f"{'GATTACA' * 9} {'gattaca' * 9}",
    ],
)
def test_ordinary_typography_is_no_tampering(space, innocent):
    assert reuse(space, innocent, []).tampering == []


@pytest.mark.parametrize("line_end", ["\n", "\r\n", " \n  "])
def test_words_broken_at_line_ends_are_mended_on_either_side(space, line_end):
    whole = BEES.replace("strong colony", "well-fed colony")
    broken = whole.replace("well-", f"well-{line_end}").replace("dancing", f"dan-{line_end}cing")
    assert kinds(reuse(space, broken, [whole])) == [("verbatim", broken)]
    assert kinds(reuse(space, whole, [broken])) == [("verbatim", whole)]


@pytest.mark.parametrize("marks", ["“{}”", '"{}"', "‘{}’", "„{}“", "« {} »", "\n\n> {}\n\n"])
def test_a_quotation_is_marked_and_left_out_of_the_second_score(space, marks):
    essay = f"{BEES} My aunt's guide says: {marks.format(LIGHTHOUSE[0])} {BREAD}"
    found = reuse(space, essay, [READING, BEES])
    assert [(one.text, one.citation) for one in found.passages] == [
        (BEES, None),
        (LIGHTHOUSE[0], "quotation"),
    ]
    assert found.unquoted == pytest.approx(len(BEES.split()) / found.words, abs=1e-6)
    batch = reuse_batch(space, [essay], [READING, BEES])
    assert (batch.texts[0].score, batch.texts[0].unquoted) == (found.score, found.unquoted)
    assert [pair.unquoted for pair in batch.pairs] == [found.unquoted, 0]


def test_the_words_that_lead_into_a_quotation_are_the_writers_own(space):
    found = reuse(space, f"As it was in the old days: “{LIGHTHOUSE[2]}”", [READING])
    assert kinds(found) == [("verbatim", LIGHTHOUSE[2])]


def test_a_copy_that_runs_on_past_its_quotation_is_cut_there(space):
    found = reuse(space, f"“{LIGHTHOUSE[0]}” {LIGHTHOUSE[1]}", [READING])
    assert [one.citation for one in found.passages] == ["quotation", None]
    assert [one.source_text for one in found.passages] == LIGHTHOUSE[:2]


def test_terms_in_quotation_marks_and_lost_marks_excuse_nothing(space):
    essay = "“" + READING.replace("fog bell", '"fog bell"').replace(
        " Automation", "\n\n”Automation"
    )
    assert reuse(space, essay, [READING]).unquoted == 1


ENTRIES = (
    "Reef, A. (1921). A history of granite towers on the northern coast. Harbour Press.\n"
    "Lamp, B. (1987). Clockwork, mercury and glass in the service of ships. Beacon Books."
)


@pytest.mark.parametrize(
    "listed", [f"## Works cited\n\n{ENTRIES.replace(', A.', '')}", ENTRIES], ids=["headed", "bare"]
)
def test_a_shared_reference_list_is_marked(space, listed):
    (pair,) = reuse_batch(space, [f"{BEES}\n\n{listed}", f"{BREAD}\n\n{listed}"]).pairs
    assert {one.citation for one in pair.passages} == {"references"}
    assert pair.unquoted == 0 < pair.score


def test_a_heading_alone_makes_no_reference_list(space):
    found = reuse(space, f"References\n\n{BEES}", [BEES])
    assert found.unquoted == found.score > 0.9
