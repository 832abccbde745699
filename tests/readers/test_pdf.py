import io
import textwrap
from collections import Counter

import pypdfium2 as pdfium

from tests.readers.files import SAMPLES, blocks, outline, page, pdf_file, shown

TITLE, *PARAGRAPHS = (SAMPLES / "estuary.txt").read_text("utf-8").strip().split("\n\n")
NOTE = "Egrets have joined them lately."
PICTURE = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID a EI Q\n"


def lines(texts, top=740, left=72):
    return "".join(shown(left, top - 14 * at, text) for at, text in enumerate(texts))


def test_latex_gives_the_plain_paragraphs_with_their_pages():
    found = page("pdf", (SAMPLES / "latex.pdf").read_bytes())
    assert found.title == TITLE and NOTE in found.text
    assert [block for block in found.text.split("\n\n") if block != NOTE] == [TITLE, *PARAGRAPHS]
    assert outline(found)[1][:3] == ("prose", (TITLE,), "page=1")
    assert found.blocks[-1].anchor == "page=3"  # where it begins


def test_a_pdf_with_no_mark_between_paragraphs_gives_the_plain_words():
    text = page("pdf", (SAMPLES / "writer.pdf").read_bytes()).text
    assert Counter(text.split()) == Counter(" ".join([TITLE, *PARAGRAPHS, NOTE]).split())
    assert all(paragraph in text for paragraph in PARAGRAPHS)


def test_lines_that_differ_in_their_numbers_are_no_running_heads():
    pages = [
        shown(72, 770, "Harbour Supplies")
        + shown(72, 730, f"Invoice {first + step * n}")
        + lines([f"Rope for berth {'ABCD'[n]}"], 500)
        + shown(72, 70, f"Total due {120 + 7 * n} EUR")
        + shown(300, 30, n + 1)
        for first, step in [(7001, 37), (9, 1)]
        for n in range(4)
    ]
    for own, numbers in [(pages[:4], "7001 7038 7075 7112"), (pages[4:], "9 10 11 12")]:
        found = blocks("pdf", pdf_file(*own))
        assert found[::3] == [f"Invoice {number}" for number in numbers.split()]
        assert found[2::3] == [f"Total due {total} EUR" for total in (120, 127, 134, 141)]


def test_rows_of_figures_at_a_pages_edge_are_kept():
    rows = [f"2024-01-{n % 28 + 1:02} {n * 7919 % 10**5} {n * 13}.00" for n in range(200)]
    pages = [lines(rows[at : at + 50], 760) for at in range(0, 200, 50)]
    assert blocks("pdf", pdf_file(*pages)) == rows


def test_what_was_typed_into_a_form_follows_its_label():
    form = pdf_file(shown(72, 697, "Item:") + shown(72, 600, "Sign below."), field="Harpsichord")
    assert blocks("pdf", form) == ["Item: Harpsichord", "Sign below."]


def test_scanned_pages_are_named_though_they_bear_a_stamp():
    stamped = [PICTURE + shown(72, 770, f"Exhibit {name}, filed in March") for name in "AB"]
    (warning,) = page("pdf", pdf_file(lines(["A typed cover."], 400), *stamped)).warnings
    assert "2 of 3 pages scanned" in warning and "2-3" in warning


def test_a_scan_with_a_text_layer_is_read():
    found = page("pdf", pdf_file(PICTURE + "3 Tr " + lines(textwrap.wrap(PARAGRAPHS[1]), 500)))
    assert (found.text, found.warnings) == (PARAGRAPHS[1], ())


def test_columns_that_are_drawn_row_by_row_are_read_in_turn():
    left, right = (textwrap.wrap(text, 40) for text in PARAGRAPHS[2:4])
    rows = enumerate(zip(left, right, strict=True))
    drawn = "".join(shown(72, 700 - 14 * n, a) + shown(330, 700 - 14 * n, b) for n, (a, b) in rows)
    assert page("pdf", pdf_file(drawn)).text.split() == " ".join(PARAGRAPHS[2:4]).split()


def test_a_raised_number_is_a_note_or_an_exponent():
    raised = "/F 7 Tf 4 Ts ({}) Tj /F 11 Tf 0 Ts".format
    drawn = f"(reeds) Tj {raised(12)} ( cover 10) Tj {raised(6)} ( m) Tj {raised(2)} ( in 1990) Tj"
    text = page("pdf", pdf_file(f"BT /F 11 Tf 72 500 Td {drawn} ET")).text
    assert text == "reeds cover 10^6 m^2 in 1990"


def test_an_attachment_is_named():
    with pdfium.PdfDocument(SAMPLES / "latex.pdf") as pdf:
        pdf.new_attachment("tides.txt").set_data(b"neap")
        pdf.save(file := io.BytesIO())
    assert page("pdf", file.getvalue()).warnings == ("has an attached file, which was left out.",)
