"""OpenDocument, RTF, PowerPoint, Excel and EPUB files."""

import pytest

from tests.readers.files import SAMPLES, blocks, edited, outline, page
from wordkin.errors import InputError
from wordkin.readers.corpus import read_documents
from wordkin.readers.sources import Source
from wordkin.recipe import Reading

SHEET = "xl/worksheets/sheet1.xml"


@pytest.mark.parametrize("name", [*sorted(p.name for p in SAMPLES.glob("pandoc.*")), "writer.rtf"])
def test_a_real_programs_file_has_its_sources_text_and_structure(name):
    found = page(name, (SAMPLES / name).read_bytes())
    assert found.text.startswith("Harbour manual") and not found.warnings
    assert "a difficult timetable. It covers 12 m^2 of H2O" in found.text
    for words in ("A short post", "nested rope", "def tie(rope):\n", "Egrets have joined"):
        assert found.text.count(words) == 1
    read = {text: (kind, headings) for kind, headings, _, text in outline(found)}
    assert read["Hitch\t75\tposts"][0] == "table" and "Mooring" in read["Hitch\t75\tposts"][1]
    assert read["Cast off at dawn, Łódź and 東京 await."][1][-1] == "Leaving"
    assert found.title == (None if name == "pandoc.rtf" else "Harbour manual")


def test_a_books_anchor_names_its_chapter():
    found = page("epub", (SAMPLES / "pandoc.epub").read_bytes())
    assert found.blocks[-1].anchor == "text/ch002.xhtml#leaving"


@pytest.mark.parametrize("suffix", ["rtf", "doc"])  # Word saves RTF under either
def test_rtf_loses_its_control_words_and_hidden_text(suffix):
    content = (
        r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}}{\info{\title Caf\'e9s}}"
        r"The caf\'e9{\super 4} {\v never }opens\v  x\v0 .\par At {\deleted dusk}dawn.}"
    )
    assert page(suffix, content)[:2] == ("Cafés", "The café opens.\n\nAt dawn.")


def test_opendocuments_hidden_text_and_comments_stay_out():
    unseen = (
        '<text:section text:display="none"><text:p>secret</text:p></text:section>'
        "<text:p>Shown<office:annotation><text:p>secret</text:p></office:annotation>.</text:p>"
    )
    end = "</office:text>"
    found = page("odt", edited("pandoc.odt", "content.xml", end, unseen + end))
    assert "Shown." in found.text and "secret" not in found.text
    assert found.warnings == ("has a comment, which was left out.",)


def test_damage_that_the_library_passes_over_is_told_of():
    slides = edited("pandoc.pptx", "ppt/_rels/presentation.xml.rels", "slide2.xml", "lost.xml")
    assert page("pptx", slides).warnings == ("has a damaged slide, which was left out.",)
    assert "cut short" in page("rtf", (SAMPLES / "pandoc.rtf").read_bytes()[:1000]).warnings[0]


def test_a_hidden_slide_is_left_out_and_told_of():
    found = page(
        "pptx", edited("pandoc.pptx", "ppt/slides/slide2.xml", "<p:sld ", '<p:sld show="0" ')
    )
    assert "timetable" not in found.text and "Cast off" in found.text
    assert found.warnings == ("has a hidden slide, which was left out.",)


def test_a_sheet_is_read_as_it_is_shown():
    rows = [
        "Item\tPrice\tDate\tNote",
        "Rope\t12.5\t2024-03-01\tlong, blue",
        "Chain\t25\t2024-03-02",
    ]
    assert blocks("xlsx", (SAMPLES / "calc.xlsx").read_bytes()) == rows


def test_a_sheet_with_a_far_cell_is_refused():
    with pytest.raises(InputError, match="spans over 500,000 cells"):
        page("xlsx", edited("calc.xlsx", SHEET, 'r="C3"', 'r="XFD1000000"'))


def test_with_a_text_field_a_sheets_rows_are_records():
    source = Source(str(SAMPLES / "calc.xlsx"), "calc.xlsx")
    found = read_documents(source, Reading(text_fields=("item",), id_field="date"))
    assert [(id, document.text, document.metadata) for id, document in found] == [
        ("2024-03-01", "Rope", {"Price": 12.5, "Note": "long, blue"}),
        ("2024-03-02", "Chain", {"Price": 25}),
    ]
    with pytest.raises(InputError, match=r"no column 'body'. Its columns are 'Item'"):
        list(read_documents(source, Reading(text_fields=("body",))))
