"""The explorer in Chromium, against a real server."""

import json
import shutil
import subprocess
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

import wordkin
from tests.corpora import NOUNS, themed_text
from tests.serving import server

KEY = "s3cret"
MARKUP = "<img/src=x/onerror=window.hit=1>"
SOURCE = "The lighthouse was built in 1874 on a granite reef, after three colliers sank there."
VIEWS = {
    "word": {"word": "cat", "why": "dog"},
    "analogy": {"a": "cat", "b": "fed", "c": "tea"},
    "pmi": {"word": "cat", "context": "furry"},
    "texts": {"a": f"It's true. {SOURCE}", "b": SOURCE},
    "question": {"query": "Who fed the cat?", "passages": "He drove a car.\nShe fed a dog."},
    "model": {},
    "versus": {"word": "cat", "other": "sparse"},
}
CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def spaces(corpus, tmp_path_factory):
    models = tmp_path_factory.mktemp("explored")
    marked = corpus.with_name("marked.txt")
    marked.write_text(themed_text().replace("dog", MARKUP).replace(".\n", "\n"))
    return {
        "old": wordkin.build(corpus, "themes", models, recipe="ppmi", dim=8),
        "themes": wordkin.build(corpus, "themes", models, dim=16),
        "marked": wordkin.build(marked, "marked", models, tokenizer="whitespace", dim=16),
        "sparse": wordkin.build(corpus, "sparse", models, dim="none"),
    }


@pytest.fixture(scope="module")
def url(spaces):
    models = spaces["themes"].model.folder.parents[1]
    with server(models, default_model="themes", api_keys=[KEY]) as running:
        yield running.url


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def stranger(browser, url):
    """A page without the key. It may raise no error, break no policy and ask no other server."""
    with browser.new_context() as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on(
            "console", lambda said: "Content Security" in said.text and faults.append(said.text)
        )
        page.on("request", lambda r: r.url.startswith((url, "data:")) or faults.append(r.url))
        yield page
        assert faults == []


@pytest.fixture
def page(stranger):
    stranger.add_init_script(f"location.host && sessionStorage.setItem('wordkin.key', '{KEY}')")
    return stranger


@pytest.fixture
def visit(page, url):
    def visit(view, **asked):
        page.goto("about:blank")
        page.goto(f"{url}/#/{view}?{urlencode(asked)}")
        expect(page.locator("h1")).to_be_attached()
        expect(page.locator("[aria-busy]")).to_have_count(0)

    return visit


def card(page, title):
    return page.locator(".card", has=page.get_by_role("heading", name=title))


def first_column(card):
    return card.locator("td:first-child")


def test_the_key_is_asked_for_and_a_wrong_one_is_refused(stranger, url):
    stranger.goto(f"{url}/#/word?word=cat")
    for key, outcome in [("wrong", "refused that key"), (KEY, "Nearest to “cat”")]:
        stranger.get_by_label("API key").fill(key)
        stranger.keyboard.press("Enter")
        expect(stranger.get_by_text(outcome)).to_be_visible()
    assert KEY not in stranger.content() + stranger.url


def test_from_a_search_to_a_neighbour_by_keyboard(page, visit, spaces):
    visit("word")
    page.keyboard.press("Tab")
    page.keyboard.type("vio")
    expect(page.locator("datalist option")).to_have_count(2)
    page.keyboard.type("lin\n")
    near = [neighbor.word for neighbor in spaces["themes"].similar("violin", 15).neighbors]
    expect(first_column(card(page, "Nearest to “violin”"))).to_have_text(near)
    card(page, "Nearest").get_by_role("link").first.press("Enter")
    shared = spaces["themes"].explain("violin", near[0], 8).shared
    why = card(page, f"Why “violin” and “{near[0]}”").locator("table").first
    expect(first_column(why)).to_have_text([one.context for one in shared])
    page.keyboard.press("Enter")
    expect(card(page, f"Nearest to “{near[0]}”")).to_be_visible()
    page.go_back()
    expect(card(page, f"Why “violin” and “{near[0]}”")).to_be_visible()


@pytest.mark.parametrize("width", [360, 1280])
def test_the_map_keeps_a_theme_together_and_its_labels_apart(page, visit, width):
    page.set_viewport_size({"width": width, "height": 800})
    visit("word", word="cat")
    boxes = {label.inner_text(): label.bounding_box() for label in page.locator(".map > *").all()}
    assert len(boxes) == 31
    for word, a in boxes.items():
        for b in (box for other, box in boxes.items() if other != word):
            sides = (("x", "width"), ("y", "height"))
            assert any(a[at] + a[size] <= b[at] or b[at] + b[size] <= a[at] for at, size in sides)
    cat = complex(boxes["cat"]["x"], boxes["cat"]["y"])
    away = {word: abs(complex(box["x"], box["y"]) - cat) for word, box in boxes.items()}
    animals = [away.pop(word) for word in NOUNS["animals"]]
    assert sum(animals) / len(animals) < sum(away.values()) / len(away) / 2


@pytest.mark.parametrize("view", VIEWS)
def test_a_view_fits_a_phone_and_its_curl_lines_work(page, visit, view):
    page.set_viewport_size({"width": 360, "height": 740})
    visit(view, **VIEWS[view])
    expect(page.get_by_role("alert")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    lines = page.locator(".curl code").all_text_contents()
    assert len(lines) == page.locator(".card").count() > 0
    for line in set(lines):
        command = f"KEY={KEY}; {line} --silent --fail --noproxy '*'"
        answer = json.loads(subprocess.check_output(command, shell=True))
        assert answer["model"].startswith(("themes@", "sparse@"))


@pytest.mark.parametrize("view", ["word", "texts", "model"])
def test_a_model_without_dense_vectors_shows_what_it_can(page, visit, view):
    visit(view, **VIEWS[view], model="sparse")
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.locator("td, mark, dd").first).to_be_visible()


def test_an_unknown_word_offers_suggestions_in_its_own_place(page, visit):
    visit("analogy", a="cat", b="fed", c="voilin")
    page.get_by_role("link", name="violin", exact=True).click()
    expect(first_column(card(page, "“cat” is to “fed” as “violin”"))).to_have_count(10)


def test_pmi_shows_its_counts(page, visit, spaces):
    visit("pmi", **VIEWS["pmi"])
    pmi = spaces["themes"].pmi("cat", "furry")
    expect(page.locator(".formula")).to_have_text(
        f"log₂{pmi.count} × {pmi.total:,}{pmi.word_count:,} × {pmi.context_count:,}= {pmi.pmi:.2f}"
    )


def test_the_picker_pins_a_version_and_two_stand_side_by_side(page, visit, spaces):
    old = spaces["old"]
    visit("model")
    expect(page.locator(".chart")).to_contain_text("cut at 16")
    page.get_by_label("Version").select_option(old.label)
    expect(page.locator(".chart")).to_contain_text("cut at 8")
    visit("versus", word="cat", other=old.label)
    for side, space in zip(page.locator(".card").all(), (spaces["themes"], old), strict=True):
        expect(first_column(side)).to_have_text(
            [n.word for n in space.similar("cat", 15).neighbors]
        )


def test_markup_stays_text_and_marks_follow_code_points(page, visit):
    visit("word", word="cat", why=MARKUP, model="marked")
    expect(first_column(card(page, "Nearest")).filter(has_text=MARKUP)).to_have_count(1)
    expect(card(page, f"Why “cat” and “{MARKUP}”")).to_be_visible()
    assert page.locator("main img").count() == 0
    essay = f"😀 <script>window.hit=1</script> {MARKUP}.\n\n{SOURCE.replace('built', 'raised')}"
    visit("texts", a=essay, b=SOURCE)
    text, source = card(page, "Reused passages").locator(".prose").all()
    assert text.text_content() == essay
    expect(text.locator(".swapped")).to_have_text("raised")
    assert "".join(source.locator("mark").all_text_contents()) == SOURCE
    assert page.locator("main img, main script").count() == 0
    assert page.evaluate("window.hit") is None


def test_passages_come_best_first_with_their_matches(page, visit):
    visit("question", **VIEWS["question"])
    best = page.locator(".rows li").first
    expect(best.locator(".prose")).to_have_text("She fed a dog.")
    expect(best.locator("mark")).to_have_text(["fed", "dog"])


def test_the_policy_refuses_markup_and_both_themes_exist(page, visit):
    visit("word")
    attempt = "try { document.body.innerHTML = '<b>'; 'set' } catch (error) { error.name }"
    assert page.evaluate(attempt) == "TypeError"
    backgrounds = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2


def test_the_api_documentation_needs_no_network(stranger, url):
    stranger.goto(f"{url}/docs")
    expect(stranger.get_by_text("A word's neighbours", exact=True)).to_be_visible()
