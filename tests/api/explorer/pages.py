"""What the explorer's tests share: their inputs, and ways to find things in the page."""

from playwright.sync_api import expect

KEY = "s3cret"
PHONE = {"width": 375, "height": 740}
MARKUP = "<img/src=x/onerror=window.hit=1>"
SOURCE = "The lighthouse was built in 1874 on a granite reef, after three colliers sank there."
LONG_NAMED = "marked"  # a model whose vehicles and drinks have long names, and whose dog is MARKUP

expect.set_options(timeout=30_000)


def settle(page):
    expect(page.locator("#answers > *")).to_be_attached()
    expect(page.locator("[aria-busy]")).to_have_count(0)


def card(page, title):
    return page.locator(".card", has=page.get_by_role("heading", name=title))


def listed_words(card):
    return card.locator("td:first-child a")


def tab(page, name):
    return page.get_by_role("navigation").get_by_role("link", name=name, exact=True)


def field(page, label):
    return page.locator("#asking, #picker").get_by_label(label, exact=True)


def words_of(similar):
    return [neighbor.word for neighbor in similar.neighbors]
