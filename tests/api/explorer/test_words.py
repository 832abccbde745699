"""The views of words."""

from itertools import combinations

from playwright.sync_api import expect

from tests.api.explorer.pages import (
    LONG_NAMED,
    MARKUP,
    PHONE,
    card,
    field,
    listed_words,
    settle,
    words_of,
)
from tests.corpora import NOUNS


def test_from_a_search_to_a_neighbour_by_keyboard(page, visit, spaces):
    visit("word")
    page.keyboard.press("Tab")
    page.keyboard.type("vio")
    expect(page.locator("datalist option")).to_have_count(2)
    page.keyboard.type("lin\n")
    near = words_of(spaces["themes"].similar("violin", 15))
    links = listed_words(card(page, "Nearest to “violin”"))
    expect(links).to_have_text(near)
    links.first.press("Enter")
    why = card(page, f"Why “violin” and “{near[0]}”")
    shared = [one.context for one in spaces["themes"].explain("violin", near[0], 8).shared]
    expect(why.locator("table").first.locator("td:first-child")).to_have_text(shared)
    expect(why).to_be_focused()
    expect(why).to_be_in_viewport(ratio=1)
    why.get_by_role("button", name="Back to the neighbours").press("Enter")
    expect(links.first).to_be_focused()
    page.keyboard.press("Enter")
    expect(card(page, f"Nearest to “{near[0]}”")).to_be_visible()
    expect(field(page, "Word")).to_have_value(near[0])


def test_back_returns_to_the_same_place_and_focus(page, visit):
    page.set_viewport_size(PHONE)
    visit("word", word="cat")
    neighbor = page.locator(".map a").last
    label_boxes(page)
    onward, places = page.get_by_role("link", name="Go to"), []
    for link in (neighbor, onward):
        link.scroll_into_view_if_needed()
        places.append(page.evaluate("scrollY"))
        link.click()
        expect(page.locator(".wide .card:focus, h1:focus")).to_be_attached()
        settle(page)
    assert page.evaluate("scrollY") == 0 < places[0] < places[1]
    for link in (onward, neighbor):
        page.go_back()
        expect(link).to_be_focused()
        assert page.evaluate("scrollY") == places.pop()
    expect(field(page, "Word")).to_have_value("cat")
    expect(card(page, "Why")).to_have_count(0)


def label_boxes(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    page.evaluate("new Promise(requestAnimationFrame)")
    boxes = "(all) => all.map((one) => [one.textContent, one.getBoundingClientRect().toJSON()])"
    return dict(page.locator(".map > *").evaluate_all(boxes))


def test_the_map_keeps_a_theme_together_and_its_labels_apart(page, visit):
    visit("word", word="cat")
    places = {word: complex(box["x"], box["y"]) for word, box in label_boxes(page).items()}
    away = {word: abs(place - places["cat"]) for word, place in places.items()}
    animals = [away.pop(word) for word in NOUNS["animals"]]
    assert sum(animals) / len(animals) < sum(away.values()) / len(away) / 2

    visit("word", word="car-of-international-renown", model=LONG_NAMED)
    for width in (1280, 375, 320):
        page.set_viewport_size({"width": width, "height": 740})
        boxes, frame = label_boxes(page).values(), page.locator(".map").bounding_box()
        assert len(boxes) == 31
        assert max(box["right"] for box in boxes) <= frame["x"] + frame["width"] < width
        assert max(box["bottom"] for box in boxes) <= frame["y"] + frame["height"]
        for a, b in combinations(boxes, 2):
            sides = (("left", "right"), ("top", "bottom"))
            assert any(a[end] <= b[start] or b[end] <= a[start] for start, end in sides)


def test_forms_are_grouped_and_opposites_marked(page, visit):
    visit("word", word="dog", model="kept")
    rows = card(page, "Nearest").locator("td:first-child")
    expect(rows.filter(has_text="cat")).to_have_text(["cat cats"])
    page.get_by_label("List every form").check()
    page.keyboard.press("Enter")
    expect(rows.filter(has_text="cat").first).to_have_text("cat")

    visit("word", word="tame", model="kept")
    expect(rows.filter(has_text="untame")).to_have_text("untame opposite")
    page.get_by_label("Leave out opposites").check()
    page.keyboard.press("Enter")
    expect(card(page, "Nearest")).to_contain_text("exclude_opposites")
    settle(page)
    expect(rows.filter(has_text="untame")).to_have_count(0)


def test_a_term_is_estimated_and_a_slip_only_on_request(page, visit, spaces):
    visit("word", word="furry cat")
    near = spaces["themes"].similar("furry cat", 15, infer=True)
    expect(listed_words(card(page, "Nearest"))).to_have_text(words_of(near))
    expect(card(page, "Nearest")).to_contain_text("estimated from “furry” and “cat”")
    expect(page.get_by_role("alert")).to_have_count(0)
    visit("word", word="Violinn")
    expect(page.get_by_role("link", name="violin", exact=True)).to_be_visible()
    page.get_by_role("link", name="Estimate it from its spelling").click()
    expect(card(page, "Nearest")).to_contain_text("estimated from its spelling")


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


def test_an_unknown_word_offers_suggestions_in_its_own_place(page, visit):
    visit("analogy", a="cat", b="fed", c="voilin")
    page.get_by_role("link", name="violin", exact=True).click()
    expect(listed_words(card(page, "“cat” is to “fed” as “violin”"))).to_have_count(10)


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
    page.get_by_role("button", name="Calculate").click()
    expect(counted).to_have_text("“cat” directly after “furry”")
    pmi = spaces["themes"].pmi("furry", "cat", scope="adjacent")
    expect(page.locator(".formula")).to_have_text(
        f"log₂{pmi.count} × {pmi.total:,}{pmi.word_count:,} × {pmi.context_count:,}= {pmi.pmi:.2f}"
    )


def test_a_word_that_is_markup_stays_text(page, visit):
    visit("word", word="cat", why=MARKUP, model=LONG_NAMED)
    expect(listed_words(card(page, "Nearest")).filter(has_text=MARKUP)).to_have_count(1)
    expect(card(page, f"Why “cat” and “{MARKUP}”")).to_be_visible()
    assert page.locator("main img").count() == 0
