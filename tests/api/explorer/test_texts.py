"""The views of texts and documents."""

from pathlib import Path

from playwright.sync_api import expect

from tests.api.explorer.pages import MARKUP, PHONE, SOURCE, card, field, settle, tab
from tests.corpora import themed_text
from tests.reuse_texts import BEES, BREAD, CHESS, LIGHTHOUSE, READING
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
    expect(page).to_have_title("Two texts · sparse · wordkin")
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


def test_the_tags_of_pasted_html_are_not_matched(page, visit):
    menu = "".join(
        f'<span class="menu item" title="page {n} of this site"></span>' for n in range(9)
    )
    visit("texts", a=f"{menu}<p>{BEES}</p>", b=f"{menu}<p>{CHESS}</p>")
    expect(card(page, "Reused passages")).to_contain_text("No passage was found")
    expect(page.get_by_text("words checked")).to_contain_text(str(len(BEES.split())))
    visit("question", query="chess", passages=f"<ul><li>{BEES}</li><li><b>{CHESS}</b></li></ul>")
    expect(page.locator(".prose")).to_have_text([CHESS, BEES])
    page.get_by_role("link", name="Take it as it was typed").click()
    expect(page.locator(".prose").first).to_contain_text("<ul><li>")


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
    expect(field(page, "Text")).to_have_value(text)

    source = f"A café uses <b>tags</b>.\n\n{text}"
    open_file(1, sent("old.txt", source.encode("cp1252", "replace")))
    page.get_by_role("button", name="Read as Western Windows text").click()
    expect(page.get_by_text("Read old.txt")).to_be_visible()
    compare(page)
    shown = page.get_by_role("group", name="Possible source: old.txt").first
    expect(shown).to_contain_text("A café uses <b>tags</b>.")
    assert page.title().startswith("writer.pdf · ")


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


def test_enter_ranks_the_passages_and_only_telling_words_are_marked(page, visit):
    visit("question")
    field(page, "Passages, one a line").fill("He drove the car.\nShe fed the dog.")
    field(page, "Question").fill("Who fed the cat?")
    page.keyboard.press("Enter")
    expect(page.locator(".prose")).to_have_text(["She fed the dog.", "He drove the car."])
    expect(page.locator(".prose mark")).to_have_text(["fed", "dog"])


def test_documents_are_searched_paged_and_followed(page, visit, spaces):
    visit("word", model="kept")
    tab(page, "Documents").click()
    query, hits = field(page, "Words, or a question"), page.locator(".rows li")
    query.fill("the honeybee and clover zzqq")
    query.press("Enter")
    expect(hits.first.get_by_role("heading")).to_have_text("On 😀 bees")
    expect(hits.first.locator("mark")).to_have_text(["Honeybees", "clover"])
    expect(page.get_by_text("No document has “zzqq”")).to_be_visible()

    query.fill("violin")
    query.press("Enter")
    found = [hit.id for hit in spaces["kept"].search_documents("violin", 20).documents]
    expect(hits).to_contain_text(found[:10])
    page.get_by_role("link", name="Next results").click()
    expect(hits).to_contain_text(found[10:])
    hits.first.get_by_role("link", name="More like this").click()
    alike = [hit.id for hit in spaces["kept"].similar_documents(found[10]).documents]
    expect(card(page, f"Documents like {found[10]}").locator("li")).to_contain_text(alike)
