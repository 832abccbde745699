"""Searching the documents, and reading one."""

from playwright.sync_api import expect

from tests.api.explorer.pages import CODE, MARKUP, PHONE, card, field


def ids(found):
    return [hit.id for hit in found.documents]


def search(page, query):
    field(page, "Search the documents").fill(query)
    page.keyboard.press("Enter")


def test_documents_are_searched_paged_and_followed(page, visit, spaces):
    visit("documents", model="kept")
    hits, pages = page.locator(".hit"), page.get_by_role("navigation", name="Pages")
    search(page, "the honeybee and clover zzqq")
    expect(hits.first.get_by_role("heading")).to_have_text("On 😀 bees")
    expect(hits.first.locator("mark")).to_have_text(["Honeybees", "clover"])
    expect(page.get_by_text("No document has “zzqq”")).to_be_visible()

    search(page, "violin")
    found = ids(spaces["kept"].search_documents("violin", 20))
    expect(hits).to_contain_text(found[:10])
    expect(page.get_by_text("In the thesaurus: violin")).to_be_visible()
    expect(pages.get_by_role("link")).to_have_text(["1", "2", "Next →"])
    pages.get_by_role("link", name="2").click()
    expect(hits).to_contain_text(found[10:])
    expect(pages.get_by_role("link")).to_have_text(["1", "2"])
    expect(pages.locator("[aria-current]")).to_have_text("2")
    hits.first.get_by_role("link", name="More like this").click()
    alike = ids(spaces["kept"].similar_documents(found[10]))
    expect(card(page, f"Documents like {found[10]}").locator("li")).to_contain_text(alike)


def test_filters_come_from_the_documents_and_stay_for_the_next_query(page, visit):
    visit("documents", query="violin", page=2, model="kept")
    names = page.locator(".hit h3 a")
    page.get_by_text("Filters").click()
    expect(field(page, "team").locator("option")).to_have_text(["any", "0", "1", "2"])
    field(page, "team").select_option("1")
    expect(names).to_have_count(4)
    assert set(names.all_text_contents()) == {f"notes-{number}.md" for number in (1, 4, 7, 10)}
    page.reload()
    expect(field(page, "team")).to_have_value("1")

    search(page, "violin zebra")
    expect(page).to_have_title("violin zebra · Search · kept · wordkin")
    expect(names).to_have_count(4)
    field(page, "team").select_option("any")
    expect(names).to_have_count(10)
    field(page, "Folder, or start of the file's name").fill("g")
    page.get_by_role("option", name="guides/").click()
    expect(names).to_have_text(["Setup"])
    page.go_back()
    expect(field(page, "Folder, or start of the file's name")).to_have_value("")
    page.get_by_role("link", name="team: 2").first.click()
    expect(names).to_have_count(4)
    expect(field(page, "team")).to_have_value("2")


def test_a_hit_keeps_its_line_breaks_and_opens_its_document_at_the_passage(page, visit, spaces):
    page.set_viewport_size(PHONE)
    visit("documents", query="zebra", model="kept")
    assert CODE in page.locator(".hit .scrolls").inner_text()
    page.get_by_role("link", name="Setup").click()
    code = page.locator("article pre mark")
    expect(code).to_be_in_viewport(ratio=1)
    assert code.inner_text() == CODE
    expect(page.locator("article")).to_contain_text(MARKUP)
    assert page.locator("main img").count() == 0

    page.get_by_role("button", name="Show earlier text").click()
    whole = spaces["kept"].get_document("guides/setup.md").text
    assert "".join(page.locator("article").text_content().split()) == "".join(whole.split())
