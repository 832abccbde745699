"""The views of words."""

import csv
import re
from itertools import combinations

from playwright.sync_api import expect

from tests.api.explorer.pages import (
    LONG_NAMED,
    MARKUP,
    PHONE,
    card,
    field,
    listed_words,
    neighbors_of,
    settle,
    words_of,
)
from tests.corpora import NOUNS
from wordkin.readers.glossary import read_glossaries


def test_from_a_word_to_the_evidence_and_on_by_keyboard(page, visit, spaces):
    visit("word", model="sparse")
    page.keyboard.press("Tab")
    page.keyboard.type("violin\n")
    near = words_of(spaces["sparse"].similar("violin", 15))
    expect(listed_words(neighbors_of(page, "violin"))).to_have_text(near)
    link = page.get_by_role("link", name=f"Why “{near[0]}”")
    link.press("Enter")
    why = card(page, f"Why “violin” and “{near[0]}”")
    shared = [one.context for one in spaces["sparse"].explain("violin", near[0], 8).shared]
    expect(why.locator("table").first.locator("td:first-child")).to_have_text(shared)
    expect(why).to_be_focused()
    expect(why).to_be_in_viewport(ratio=1)
    why.get_by_role("button", name="Back to the list").press("Enter")
    expect(link).to_be_focused()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(neighbors_of(page, near[0])).to_be_visible()
    expect(field(page, "Word or term")).to_have_value(near[0])


def test_a_shared_why_opens_in_view_and_long_names_break_no_short_ones(page, visit):
    page.set_viewport_size(PHONE)
    a, b = (f"{noun}-of-international-renown" for noun in ("car", "bus"))
    visit("word", word=a, why=b, model=LONG_NAMED)
    expect(card(page, "Why").get_by_role("heading").first).to_be_in_viewport(ratio=1)
    lines = """(cells) => cells.filter((cell) => cell.textContent.length < 12).map((cell) => {
        const range = new Range();
        range.selectNodeContents(cell);
        return range.getClientRects().length;
    })"""
    assert set(page.locator(".thirds td").evaluate_all(lines)) == {1}
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_back_returns_to_the_same_place_and_focus(page, visit):
    page.set_viewport_size(PHONE)
    visit("word", word="cat")
    label_boxes(page)
    why, onward = page.get_by_role("link", name="Why").last, page.locator(".map a").last
    places = []
    for link, focused in [(why, ".why .card:focus"), (onward, "h1:focus")]:
        page.keyboard.press("Shift")  # the page leaves the scrolling to a user who does anything
        link.scroll_into_view_if_needed()
        places.append(page.evaluate("scrollY"))
        link.click()
        expect(page.locator(focused)).to_be_attached()
        settle(page)
    assert page.evaluate("scrollY") == 0 < places[0] < places[1]
    for link in (onward, why):
        page.go_back()
        expect(link).to_be_focused()
        assert page.evaluate("scrollY") == places.pop()
    expect(field(page, "Word or term")).to_have_value("cat")
    expect(card(page, "Why")).to_have_count(0)


def label_boxes(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    page.evaluate("new Promise(requestAnimationFrame)")
    boxes = "(all) => all.map((one) => [one.textContent, one.getBoundingClientRect().toJSON()])"
    return dict(page.locator(".map > *").evaluate_all(boxes))


def test_the_map_keeps_a_theme_together_and_its_labels_apart(page, visit):
    visit("word", word="cat", forms="all")
    places = {word: complex(box["x"], box["y"]) for word, box in label_boxes(page).items()}
    away = {word: abs(place - places["cat"]) for word, place in places.items()}
    animals = [away.pop(word) for word in NOUNS["animals"]]
    assert sum(animals) / len(animals) < sum(away.values()) / len(away) / 2

    visit("word", word="car-of-international-renown", model=LONG_NAMED)
    for width in (1280, 375, 320):
        page.set_viewport_size({"width": width, "height": 740})
        boxes, frame = label_boxes(page).values(), page.locator(".map").bounding_box()
        assert len(boxes) == 25
        assert max(box["right"] for box in boxes) <= frame["x"] + frame["width"] < width
        assert max(box["bottom"] for box in boxes) <= frame["y"] + frame["height"]
        for a, b in combinations(boxes, 2):
            sides = (("left", "right"), ("top", "bottom"))
            assert any(a[end] <= b[start] or b[end] <= a[start] for start, end in sides)


def group(page, heading):
    return page.locator(".relations tbody", has=page.get_by_role("columnheader", name=heading))


def test_a_words_page_has_its_relations_apart_and_its_sentences(page, visit, spaces):
    visit("word", word="tame", model="kept")
    expect(listed_words(group(page, "Opposites")).first).to_have_text("untame")
    expect(listed_words(group(page, "Same meaning"))).to_contain_text(["furry"])
    examples = spaces["kept"].examples("tame", 5).examples
    expect(card(page, "Examples").locator(".prose")).to_have_text([one.text for one in examples])
    expect(card(page, "Examples").locator("mark").first).to_have_text("tame")
    card(page, "Examples").get_by_role("link").first.click()
    expect(page.locator("article mark")).to_have_text(examples[0].text)

    visit("word", word="hca", model="kept")
    expect(listed_words(group(page, "Short for"))).to_have_text(["hive counting apparatus"])

    visit("word", word="dog", model="kept")
    cat = page.locator(".relations td:first-child", has_text=re.compile(r"^cat\b"))
    expect(cat).to_have_text("cat cats")
    page.get_by_label("List every form").check()
    expect(cat).to_have_text("cat")
    page.get_by_role("button", name="Show all").click()
    expect(page.locator(".relations td:first-child:visible")).to_have_count(50)


def test_choices_are_saved_with_the_models_glossary(page, visit, spaces, tmp_path):
    def press(name):
        button = page.get_by_role("button", name=name, exact=True)
        button.click()
        return button

    visit("word", word="tame", model="kept")
    expect(page.get_by_label("Accept “untame”")).to_have_attribute("aria-pressed", "true")
    expect(press("Reject “furry”")).to_have_attribute("aria-pressed", "true")
    added = page.get_by_label("Add a synonym")
    for typed in ("Docile  pet", "Cat"):
        added.fill(typed)
        added.press("Enter")
        expect(page.get_by_text("You added")).to_contain_text("“docile pet”")
    expect(page.get_by_text("yet to learn 3 choices")).to_be_visible()
    page.reload()
    page.get_by_role("link", name="Save the glossary").click()
    chosen = card(page, "Your choices")
    expect(chosen.locator(".tag")).to_have_text(["rejected", "synonym", "synonym"])
    chosen.get_by_role("button", name="Undo").last.click()
    page.get_by_role("row", name="lorry").get_by_role("button", name="Remove").click()
    with page.expect_download() as download:
        press("Save glossary.csv")
    assert download.value.suggested_filename == "glossary.csv"
    download.value.save_as(saved := tmp_path / "glossary.csv")

    manifest = spaces["kept"].manifest
    kept = [row for row in manifest.recipe.glossary if not {"furry", "lorry"} & {*row}]
    chosen = [("tame", "furry", "none"), ("tame", "docile pet", "synonym")]
    assert list(read_glossaries([saved], manifest.tokenizer)) == kept + chosen
    cells = [cell for row in csv.reader(saved.read_text("utf-8-sig").splitlines()) for cell in row]
    assert {"'3.14", "'.net", "'mar-1", "café"} <= set(cells)


def test_a_term_is_estimated_and_a_typo_only_on_request(page, visit, spaces):
    visit("word", word="furry cat")
    near = spaces["themes"].similar("furry cat", 15, infer=True)
    expect(listed_words(neighbors_of(page, "furry cat"))).to_have_text(words_of(near))
    expect(page.get_by_text("estimated from “furry” and “cat”")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
    visit("word", word="Violinn")
    expect(page.get_by_role("link", name="violin", exact=True)).to_be_visible()
    page.get_by_role("link", name="Estimate it from its spelling").click()
    expect(page.get_by_text("estimated from its spelling")).to_be_visible()


def test_several_words_at_once(page, visit, spaces):
    space, words = spaces["themes"], ["cat", "dog", "violin", "horse"]
    visit("several", words="cat, dog, voilin, horse", minus="tea", others="fox, car")
    page.get_by_role("link", name="violin", exact=True).click()
    near = space.similar(None, 15, positive=words, negative=["tea"])
    expect(listed_words(card(page, "cat + dog + violin + horse - tea"))).to_have_text(
        words_of(near)
    )
    expect(card(page, "odd one out").locator(".figures strong")).to_have_text("violin")
    cosines = [space.similarity(a, b).score for a in words for b in ("fox", "car")]
    expect(page.locator(".heat")).to_have_text([f"{cosine:z.2f}" for cosine in cosines])


def test_a_typo_beside_a_term_gets_suggestions_in_its_own_place(page, visit):
    visit("analogy", a="furry cat", b="fed", c="voilin")
    page.get_by_role("link", name="violin", exact=True).click()
    expect(listed_words(card(page, "“furry cat” is to “fed” as “violin”"))).to_have_count(10)


def test_pmi_offers_the_models_scopes_and_says_what_it_counted(page, visit, spaces):
    visit("pmi", word="furry", context="cat", scope="sentence", model="sparse")
    offered = page.locator("[name=scope] option:enabled")
    counted = page.locator("td:first-child").first
    expect(offered).to_have_count(4)
    expect(counted).to_have_text("sentences that hold both")
    field(page, "Model").select_option("themes")
    expect(counted).to_contain_text("“cat” within")
    expect(offered).to_have_text(
        ["as the model counts", "within a few words", "directly after the word"]
    )
    page.get_by_label("Together").select_option("adjacent")
    expect(counted).to_have_text("“cat” directly after “furry”")
    pmi = spaces["themes"].pmi("furry", "cat", scope="adjacent")
    expect(page.locator(".formula")).to_have_text(
        f"log₂{pmi.count} × {pmi.total:,}{pmi.word_count:,} × {pmi.context_count:,}= {pmi.pmi:.2f}"
    )


def test_a_word_that_is_markup_stays_text(page, visit):
    visit("word", word="cat", why=MARKUP, forms="all", model=LONG_NAMED)
    expect(listed_words(neighbors_of(page, "cat")).filter(has_text=MARKUP)).to_have_count(1)
    expect(card(page, f"Why “cat” and “{MARKUP}”")).to_be_visible()
    assert page.locator("main img").count() == 0
