"""What the explorer's tests share: their inputs, and ways to find things in the page."""

from playwright.sync_api import expect

KEY = "s3cret"
PHONE = {"width": 375, "height": 740}
MARKUP = "<img/src=x/onerror=window.hit=1>"
SOURCE = "The lighthouse was built in 1874 on a granite reef, after three colliers sank there."
CODE = "def spawn(zebra):\n    return zebra.stripes\nspawn(None)"
LONG_NAMED = "marked"  # a model whose vehicles and drinks have long names, and whose dog is MARKUP

expect.set_options(timeout=12_000)


def settle(page):
    expect(page.locator("#answers > *")).to_be_attached()
    expect(page.locator("[aria-busy]")).to_have_count(0)


def card(page, title):
    return page.locator(".card", has=page.get_by_role("heading", name=title))


def listed_words(card):
    return card.locator("td:first-child a")


def open_tab(page, name):
    link = page.get_by_role("banner").get_by_role("link", name=name, exact=True)
    if not link.is_visible():
        page.locator("header summary").click()
    link.click()


def neighbors_of(page, word):
    """The card that lists them."""
    return page.locator(".card", has=page.get_by_role("heading", name=f"“{word}”", exact=True))


def in_view_of_its_box(mark):
    """Waits until the scrolling box around a mark shows it."""
    mark.evaluate("(mark) => mark.closest('.scrolls').scrollIntoView()")
    expect(mark).to_be_in_viewport()


def field(page, label):
    return page.locator("#asking, #picker").get_by_label(label, exact=True)


def words_of(similar):
    return [neighbor.word for neighbor in similar.neighbors]
