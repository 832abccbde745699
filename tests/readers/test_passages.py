import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wordkin.readers.document import Block, Document, plain_document
from wordkin.readers.passages import (
    LONGEST_PASSAGE,
    Passage,
    cut_passages,
    encoder_text,
    index_entry,
)
from wordkin.text.analysis import TOKEN, Field, hashed
from wordkin.text.language import Language

ENGLISH = Language()


def document_of(*blocks, title=None, **metadata):
    """Each block is its kind, its text, and the headings above it."""
    text, placed = "", []
    for kind, own, *headings in blocks:
        anchor = headings[-1].lower() if headings else None
        placed.append(Block(kind, len(text), len(text) + len(own), tuple(headings), anchor))
        text += f"{own}\n\n"
    return Document(title, text, tuple(placed), metadata)


SETTINGS = document_of(
    ("heading", "Limits"),
    ("heading", "max_users", "Limits"),
    ("prose", "The default is 100.", "Limits", "max_users"),
    ("heading", "spare_users", "Limits"),
    ("prose", "The default is three.", "Limits", "spare_users"),
    ("prose", "Restart afterwards.", "Limits"),
    title="Settings",
    keywords=["quota", 7],
)


def test_each_definition_is_a_passage_with_its_headings():
    passages = cut_passages(SETTINGS, ENGLISH)
    assert [(SETTINGS.text[start:end], *rest) for start, end, *rest in passages] == [
        ("Limits\n\nmax_users\n\nThe default is 100.", ("Limits", "max_users"), "max_users"),
        ("spare_users\n\nThe default is three.", ("Limits", "spare_users"), "spare_users"),
        ("Restart afterwards.", ("Limits",), "limits"),
    ]
    assert encoder_text(SETTINGS, passages[1]) == (
        "Settings > Limits\nspare_users\n\nThe default is three."
    )


def test_a_long_section_is_cut_between_paragraphs_or_else_sentences():
    paragraph = "The tide comes in twice a day. " * 12
    for text, ending in ((f"{paragraph}End.\n\n" * 9, "End."), (paragraph * 9, "day.")):
        passages = cut_passages(plain_document(text), ENGLISH)
        assert len(passages) == 3
        assert all(text[: passage.end].endswith(ending) for passage in passages)


PIECES = ["word ", "End. ", "\n\n", " " * 900, "x" * 800, "A long sentence runs on. " * 30, "水"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_passages_are_short_and_lose_no_text(text):
    document = plain_document(text)
    passages = cut_passages(document, ENGLISH)
    assert all(end - start <= LONGEST_PASSAGE for start, end, *_ in passages)
    kept = "".join(text[start:end] for start, end, *_ in passages)
    assert "".join(kept.split()) == "".join(text.split())
    assert all(index_entry(document, passage, ENGLISH) for passage in passages)


def test_every_passage_is_indexed_under_its_title_and_the_first_under_keywords_and_name():
    first, second, _ = (
        index_entry(SETTINGS, passage, ENGLISH, "admin/house-rules.md").terms.split()
        for passage in cut_passages(SETTINGS, ENGLISH)
    )
    assert {"set", "limit", "quota", "hous", "rule"} <= set(first)
    assert {"set", "limit", "quota", "hous", "md"} & set(second) == {"set", "limit"}


def test_tokens_have_their_offsets_in_the_passage():
    text = "Près de Łódź,\u00a0call  fetchOverdueInvoices."
    entry = index_entry(plain_document(text), Passage(0, len(text)), ENGLISH)
    written = {
        key: text[start : start + length]
        for key, _, start, length, field in np.frombuffer(entry.tokens, TOKEN).tolist()
        if field == Field.TEXT
    }
    assert (written[hashed("lodz")], written[hashed("overdu")]) == ("Łódź", "Overdue")
