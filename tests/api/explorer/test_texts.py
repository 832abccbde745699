"""The views that take texts: the check for reuse, and ranking."""

import io
from pathlib import Path

import pypdfium2 as pdfium
from PIL import Image
from playwright.sync_api import expect

import wordkin
from tests.api.explorer.pages import MARKUP, PHONE, SOURCE, card, field, in_view_of_its_box, settle
from tests.corpora import themed_text
from tests.reuse.test_paraphrase import Thesaurus
from tests.reuse_texts import BEES, BREAD, CHESS, LIGHTHOUSE, PARAPHRASE, READING
from wordkin.readers.sources import Source
from wordkin.readers.texts import read_file_text

PDF = Path(__file__).parents[2] / "readers/samples/writer.pdf"


def compare(page):
    page.get_by_role("button", name="Compare").click()
    expect(card(page, "Reused passages")).to_be_visible()
    settle(page)


def test_a_long_text_gives_a_short_page_that_leads_to_each_source_and_back(page, visit, url):
    filler = [themed_text(14, seed) for seed in range(4)]
    essay = "\n\n".join([filler[0], BEES, filler[1], BREAD, filler[2], CHESS, filler[3]])
    other = " ".join(f"Item {number} is in box {number * 7}." for number in range(300))
    source = "\n\n".join([CHESS, other, BREAD, other, BEES])
    assert len(essay.split()) > 5000
    page.set_viewport_size(PHONE)
    visit("texts")
    for label, text in [("Text", essay), ("Possible source", source)]:
        field(page, label).evaluate("(area, text) => (area.value = text)", text)  # `fill` is slow
    field(page, "Model").select_option("sparse")
    expect(page).to_have_title("Check a text · sparse · wordkin")
    compare(page)
    assert page.evaluate("document.body.scrollHeight") < 3000
    assert len(page.url) < 200

    rows = page.locator(".passages button")
    expect(rows).to_contain_text([text[:40] for text in (BEES, BREAD, CHESS)])
    own, theirs = (
        page.get_by_role("group", name=name, exact=True).locator("mark.chosen")
        for name in ("Text", "Possible source")
    )
    rows.nth(1).click()
    expect(theirs).to_be_focused()
    for side in (own, theirs):
        expect(side).to_have_text(BREAD)
        expect(side).to_be_in_viewport(ratio=0.7)
    expect(page.get_by_role("heading", name="Possible source")).to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(own).to_be_focused()
    page.get_by_role("button", name="Next").click()
    expect(theirs).to_have_text(CHESS)
    expect(theirs).to_be_in_viewport(ratio=0.7)
    page.get_by_role("button", name="Back to the list").click()
    expect(rows.nth(2)).to_be_focused()

    page.reload()
    expect(rows).to_have_count(3)
    expect(field(page, "Text")).to_have_value(essay)
    page.goto(f"{url}/#/texts?~a=elsewhere")
    expect(page.get_by_text("stayed in the tab")).to_be_visible()


def test_markup_stays_text_and_marks_follow_code_points(page, visit):
    essay = f"😀 <script>window.hit=1</script> {MARKUP}.\n\n{SOURCE.replace('built', 'builds')}"
    visit("texts", a=essay, b=SOURCE)
    text, source = card(page, "Reused passages").locator(".prose").all()
    assert text.text_content() == essay
    assert "".join(text.locator("mark").all_text_contents()) == essay.partition("\n\n")[2]
    assert "".join(source.locator("mark").all_text_contents()) == SOURCE
    assert page.locator("main img, main script").count() == 0
    assert page.evaluate("window.hit") is None


def test_pasted_text_is_text(page, visit):
    visit("texts", a=f"Each begins with a <p> tag, and the name goes in <title>.\n\n{BEES}", b=BEES)
    expect(page.locator(".passages button")).to_contain_text([BEES[:40]])
    address = "https://example.org/guides/keeping/bees/in/small/gardens/through/long/cold/winters"
    visit("texts", a=f"[See here]({address}). {BEES}", b=f"[A guide]({address}). {CHESS}")
    expect(card(page, "Reused passages")).to_contain_text("No passage was found")
    passages = [f"<b>{CHESS}</b>", BEES, BREAD]
    visit("question", query="chess", passages="\n".join(passages))
    expect(page.locator(".prose")).to_have_count(3)
    expect(page.locator(".prose").first).to_have_text(passages[0])


def test_a_small_find_is_not_0_percent_and_a_far_match_is_in_sight(page, visit):
    visit("texts")
    field(page, "Text").evaluate("(area, text) => (area.value = text)", themed_text(50) + SOURCE)
    field(page, "Possible source").fill(SOURCE)
    compare(page)
    expect(page.get_by_text("of the text is reused").locator("strong")).to_have_text("<1%")
    in_view_of_its_box(page.locator(".reader mark").first)
    visit("question", query="granite", passages=" ".join(themed_text(10).split()) + SOURCE)
    in_view_of_its_box(page.locator(".prose mark").first)


def with_a_scanned_page(path):
    Image.new("L", (60, 80), 200).save(scan := io.BytesIO(), "PDF")
    with pdfium.PdfDocument(path) as pdf, pdfium.PdfDocument(scan.getvalue()) as scanned:
        pdf.import_pages(scanned)
        pdf.save(file := io.BytesIO())
    return file.getvalue()


def test_files_are_read_as_the_command_line_reads_them(page, visit):
    def open_file(place, file):
        with page.expect_file_chooser() as choosing:
            page.get_by_role("button", name="Open a file").nth(place).click()
        choosing.value.set_files(file)

    def sent(name, content):
        return {"name": name, "mimeType": "application/octet-stream", "buffer": content}

    visit("texts")
    text = read_file_text(Source(str(PDF), PDF.name)).prose
    open_file(0, PDF)
    expect(field(page, "Text")).to_have_value(text)
    open_file(0, sent("cut.pdf", PDF.read_bytes()[:900]))
    expect(page.get_by_role("alert")).to_contain_text("cut.pdf is damaged")
    open_file(0, sent("blank.txt", b" \n"))
    expect(page.get_by_role("alert")).to_have_text("blank.txt is empty.")
    expect(field(page, "Text")).to_have_value(text)
    open_file(0, sent("mixed.pdf", with_a_scanned_page(PDF)))
    expect(page.locator(".caveat")).to_contain_text("pages scanned")

    source = f"A café uses <b>tags</b>.\n\n{text}"
    open_file(1, sent("old.txt", source.encode("cp1252", "replace")))
    page.get_by_role("button", name="Read as Western Windows text").click()
    expect(page.get_by_text("Read old.txt")).to_be_visible()
    compare(page)
    shown = page.get_by_role("group", name="Possible source: old.txt").first
    expect(shown).to_contain_text("A café uses <b>tags</b>.")
    assert page.title().startswith("mixed.pdf · ")
    expect(page.locator(".caveat")).to_contain_text("pages scanned")


def test_a_text_is_checked_against_the_archive(page, visit):
    essay = f'{BEES}\n\nI like the sea. The guide says: "{" ".join(LIGHTHOUSE[:2])}" (Ross, 1990).'
    visit("texts", model="kept")
    field(page, "Text").fill(essay)
    compare(page)
    expect(page.locator("td:first-child")).to_have_count(2)
    rows = page.locator(".passages button")
    expect(rows).to_contain_text(["from bees.md", "quoted"])
    rows.last.click()
    taken = page.get_by_role("group", name="Sources").locator("mark.chosen")
    assert taken.text_content() in READING
    expect(page.locator(".reader").get_by_role("status")).to_contain_text("from lighthouse.md")
    expect(page.get_by_text("outside quotations")).to_be_visible()
    field(page, "Model").select_option("themes")
    expect(page.get_by_role("alert")).to_have_text("Give a possible source too.")
    expect(field(page, "Text")).to_have_value(essay)


def test_the_archive_is_checked_whenever_its_box_is_ticked(page, visit):
    visit("texts", a=LIGHTHOUSE[2], b=CHESS, archive="true", model="kept")
    field(page, "Model").select_option("themes")
    expect(page.get_by_text("No passage was found in the possible source.")).to_be_visible()
    field(page, "Model").select_option("kept")
    expect(page.get_by_label("own documents too")).to_be_checked()
    source = page.get_by_role("group", name="Sources")
    expect(source.locator("mark")).to_have_text(LIGHTHOUSE[2])
    shown = source.locator(".prose").text_content()
    assert shown[0] == shown[-1] == "…" and shown.strip("… ") in READING
    source.get_by_role("link", name="lighthouse.md").click()
    expect(page.locator("article mark")).to_have_text(LIGHTHOUSE[2])


def test_a_paraphrase_stands_beside_its_source_sentence_by_sentence(page, visit, spaces):
    reader = wordkin.load(spaces["themes"].stored.folder)
    vars(reader)["encoder"] = Thesaurus()  # which a server in another process cannot be given
    essay, source = f"😀 {BREAD} {' '.join(PARAPHRASE)}", f"😀😀 {BEES} {READING}"
    answer = reader.reuse(essay, [source]).model_dump_json()
    page.route("**/reuse?*", lambda route: route.fulfill(body=answer), times=1)
    visit("texts", a=essay, b=source)
    pairs = [sentence for pair in zip(PARAPHRASE, LIGHTHOUSE, strict=True) for sentence in pair]
    expect(page.locator(".paraphrases .prose")).to_have_text(pairs)
    expect(page.get_by_text("weaker evidence than a copy")).to_be_visible()
    expect(page.locator(".reader mark.paraphrased").last).to_have_text(READING)


def test_enter_ranks_the_passages_and_only_content_words_are_marked(page, visit):
    visit("question")
    field(page, "Passages, one a line").fill("He drove the car.\nShe fed the dog.")
    field(page, "Question").fill("Who fed the cat?")
    page.keyboard.press("Enter")
    expect(page.locator(".prose")).to_have_text(["She fed the dog.", "He drove the car."])
    expect(page.locator(".prose mark").first).to_have_text("fed")
    assert "the" not in page.locator(".prose mark").all_text_contents()
