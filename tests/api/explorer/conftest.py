"""The explorer in Chromium, against a real server."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import sync_playwright

import wordkin
from tests.api.explorer.pages import KEY, LONG_NAMED, MARKUP, settle
from tests.browser import CHROMIUM, QUIET
from tests.corpora import NOUNS, themed_text
from tests.reuse_texts import BEES, BREAD, CHESS, READING
from tests.serving import server
from wordkin.store.slimming import slim

KEPT = {"bees": BEES, "bread": BREAD, "chess": CHESS, "lighthouse": READING}


@pytest.fixture(scope="session")
def spaces(corpus, tmp_path_factory):
    models, folder = tmp_path_factory.mktemp("explored"), tmp_path_factory.mktemp("documents")
    text = themed_text()
    for number in range(12):
        more = themed_text(8, seed=number).replace("a cat.", "a cat. They fed the cats.", 1)
        more = more.replace("tame", "untame", 2) + "They sipped hot or cold tea.\n"
        (folder / f"notes-{number}.txt").write_text(more)
    for name, kept in KEPT.items():
        (folder / f"{name}.md").write_text(f"# On 😀 {name}\n\n{kept}\n")
    for noun in NOUNS["vehicles"] + NOUNS["drinks"]:
        text = text.replace(f" {noun}", f" {noun}-of-international-renown")
    marked = tmp_path_factory.mktemp("marked") / "marked.txt"
    marked.write_text(text.replace("dog", MARKUP).replace(".\n", "\n"))
    built = {
        "old": wordkin.build(corpus, "themes", models, recipe="ppmi", dim=8),
        "themes": wordkin.build(corpus, "themes", models, dim=16),
        LONG_NAMED: wordkin.build(marked, LONG_NAMED, models, tokenizer="whitespace", dim=16),
        "sparse": wordkin.build(corpus, "sparse", models, dim="none", sentence_counts=True),
        "kept": wordkin.build(folder, "kept", models, dim=16, keep_documents=True),
    }
    slim(built["kept"].stored.folder, "slim", models)
    return built


@pytest.fixture(scope="session")
def url(spaces):
    models = spaces["themes"].stored.folder.parents[1]
    # Under a prefix, so that an address which is not relative is noticed.
    with server(models, default_model="themes", api_keys=[KEY], root_path="/kin") as running:
        yield f"{running.url}/kin"


@pytest.fixture(scope="module")
def window():
    """One for all of a module's tests, since a new one costs more than most of them."""
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield browser.new_page()
        browser.close()


@pytest.fixture
def stranger(window, url):
    """A page without the key. It may raise no error, break no policy and ask no other server."""
    window.unroute_all()
    window.context.set_offline(False)
    window.set_viewport_size({"width": 1280, "height": 720})
    window.goto(f"{url}/explorer/style.css")
    window.evaluate("sessionStorage.clear()")
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda said: "Content Security" in said.text and faults.append(said.text),
        "request": lambda r: r.url.startswith((url, "data:")) or faults.append(r.url),
    }
    for event, listener in listeners.items():
        window.on(event, listener)
    yield window
    for event, listener in listeners.items():
        window.remove_listener(event, listener)
    assert faults == []


@pytest.fixture
def page(stranger):
    stranger.evaluate(f"sessionStorage.setItem('wordkin.key', '{KEY}')")
    return stranger


@pytest.fixture
def visit(page, url):
    def visit(view, **asked):
        page.evaluate("document.querySelector('#answers')?.replaceChildren()")
        page.goto(f"{url}/#/{view}?{urlencode(asked)}")
        settle(page)

    return visit
