"""The explorer in Chromium, against a real server."""

import os
import shutil
import subprocess
from contextlib import ExitStack
from urllib.parse import urlencode

import pytest
from playwright.sync_api import sync_playwright

import wordkin
from tests.api.explorer.pages import CODE, KEY, LONG_NAMED, MARKUP, settle
from tests.browser import CHROMIUM, QUIET
from tests.corpora import NOUNS, themed_text
from tests.reuse_texts import BEES, BREAD, CHESS, READING
from tests.serving import server
from wordkin.store.slimming import slim

STEPS = "\n\n".join(f"Step {number} is to wait. Then 😀 look again." for number in range(1500))
GUIDE = f"# Setup\n\n{STEPS}\n\n## Running\n\n```\n{CODE}\n```\n\n## End\n\n{MARKUP} `{MARKUP}`\n"
GLOSSARY = """tame,furry,synonym
tame,untame,opposite
lorry,truck,synonym
3.14,.net,none
mar-1,café,related
waggle
"""
DEFINITION = (
    "We own a hive counting apparatus (HCA). The hive counting apparatus hums, as an HCA does."
)
KEPT = {"bees": BEES, "bread": BREAD, "chess": CHESS, "lighthouse": READING}


@pytest.fixture(scope="session")
def spaces(corpus, tmp_path_factory):
    models, folder = tmp_path_factory.mktemp("explored"), tmp_path_factory.mktemp("documents")
    text = themed_text()
    for number in range(12):
        more = themed_text(8, seed=number).replace("a cat.", "a cat. They fed the cats.", 1)
        more = more.replace("tame", "untame", 2) + f"They sipped hot or cold tea.\n{DEFINITION}\n"
        front = f"---\nteam: {number % 3}\n---\n"
        (folder / f"notes-{number}.md").write_text(front + more.replace("\n", "\n\n"))
    glossary = tmp_path_factory.mktemp("glossary") / "glossary.csv"
    glossary.write_text(GLOSSARY, encoding="utf-8")
    (folder / "guides").mkdir()
    (folder / "guides/setup.md").write_text(GUIDE)
    for name, kept in KEPT.items():
        (folder / f"{name}.md").write_text(f"# On 😀 {name}\n\n{kept}\n")
    for noun in NOUNS["vehicles"] + NOUNS["drinks"]:
        text = text.replace(f" {noun}", f" {noun}-of-international-renown")
    marked = tmp_path_factory.mktemp("marked") / "marked.txt"
    marked.write_text(text.replace("dog", MARKUP).replace(".\n", "\n"))
    built = {
        "old": wordkin.build(corpus, "themes", models, recipe="ppmi", dim=8),
        "themes": wordkin.build(corpus, "themes", models, dim=16, phrases=False),
        LONG_NAMED: wordkin.build(
            marked, LONG_NAMED, models, tokenizer="whitespace", dim=16, phrases=False
        ),
        "sparse": wordkin.build(
            corpus, "sparse", models, dim="none", sentence_counts=True, phrases=False
        ),
        "kept": wordkin.build(
            folder, "kept", models, dim=16, keep_documents=True, glossary=glossary
        ),
    }
    slim(built["kept"].stored.folder, "slim", models)
    return built


@pytest.fixture(scope="package")
def url(spaces):
    models = spaces["themes"].stored.folder.parents[1]
    # Under a prefix, so that an address which is not relative is noticed.
    with server(models, default_model="themes", api_keys=[KEY], root_path="/kin") as running:
        yield f"{running.url}/kin"


@pytest.fixture(scope="package")
def chromium():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium


@pytest.fixture(scope="package")
def window(chromium):
    """One for all the tests, since a new one costs more than most of them."""
    with chromium.launch(executable_path=CHROMIUM, args=QUIET) as browser:
        page = browser.new_page()
        page.add_init_script("addEventListener('input', () => (sessionStorage.typed = 'yes'))")
        yield page


@pytest.fixture
def windowed(chromium):
    """A page with the key in a real window, under Xvfb."""
    if not shutil.which("Xvfb"):
        pytest.skip("Xvfb is not installed")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as xvfb, ExitStack() as stack:
        stack.callback(xvfb.terminate)
        browser = chromium.launch(
            executable_path=CHROMIUM,
            args=[*QUIET, "--ozone-platform=x11"],
            headless=False,
            env={**os.environ, "DISPLAY": f":{xvfb.stdout.readline().strip()}"},
        )
        page = stack.enter_context(browser).new_page()
        page.add_init_script(f"sessionStorage.setItem('wordkin.key', '{KEY}')")
        yield page


@pytest.fixture
def watched(window, url):
    """The window. It may raise no error, break no policy and ask no other server."""
    window.unroute_all()
    window.context.set_offline(False)
    window.set_viewport_size({"width": 1280, "height": 720})
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda said: "Content Security" in said.text and faults.append(said.text),
        "request": lambda r: r.url.startswith((url, "data:", "blob:")) or faults.append(r.url),
    }
    for event, listener in listeners.items():
        window.on(event, listener)
    yield window
    for event, listener in listeners.items():
        window.remove_listener(event, listener)
    assert faults == []


def start_anew(window, url):
    window.goto(f"{url}/explorer/icon.svg")
    window.evaluate("sessionStorage.clear(), localStorage.clear()")


@pytest.fixture
def stranger(watched, url):
    """A page without the key."""
    start_anew(watched, url)
    yield watched
    watched.goto("about:blank")


@pytest.fixture
def page(watched, url):
    """The explorer stays loaded between tests that leave nothing typed, as loading is dear."""
    if watched.url.startswith(f"{url}/#") and not watched.evaluate("sessionStorage.typed"):
        watched.evaluate("history.pushState(null, '', '#/'), document.activeElement.blur()")
    else:
        start_anew(watched, url)
        watched.evaluate(f"sessionStorage.setItem('wordkin.key', '{KEY}')")
    return watched


@pytest.fixture
def visit(page, url):
    def visit(view, **asked):
        page.evaluate("document.querySelector('#answers')?.replaceChildren()")
        page.goto(f"{url}/#/{view}?{urlencode(asked)}")
        settle(page)

    return visit
