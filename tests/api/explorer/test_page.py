"""What holds for every view: the key, the pickers, history, failures, and a phone's width."""

import json
import subprocess

import pytest
from playwright.sync_api import expect

from tests.api.explorer.pages import (
    KEY,
    PHONE,
    SOURCE,
    card,
    field,
    listed_words,
    settle,
    tab,
    words_of,
)

VIEWS = {
    "word": {"word": "cat", "why": "dog"},
    "several": {"words": "cat, dog, horse, tea", "minus": "car", "others": "fox, milk"},
    "analogy": {"a": "cat", "b": "fed", "c": "tea"},
    "pmi": {"word": "cat", "context": "furry"},
    "documents": {"query": "keepers of the lighthouse"},
    "texts": {"a": f"It's true. {SOURCE}", "b": SOURCE, "archive": "true"},
    "question": {"query": "Who fed the cat?", "passages": "He drove a car.\nShe fed a dog."},
    "model": {},
    "versus": {"word": "cat", "other": "sparse"},
}


def test_the_key_is_asked_for_and_a_wrong_one_is_refused(stranger, url):
    stranger.goto(f"{url}/#/word?word=cat")
    for key, outcome in [("wrong", "refused that key"), (KEY, "Nearest to “cat”")]:
        stranger.get_by_label("API key").fill(key)
        stranger.keyboard.press("Enter")
        expect(stranger.get_by_text(outcome)).to_be_visible()
    assert KEY not in stranger.content() + stranger.url


def test_every_view_fits_a_phone_has_its_own_title_and_working_curl_lines(page, visit):
    page.set_viewport_size(PHONE)
    titles = set()
    for view, asked in VIEWS.items():
        visit(view, **asked, model="kept")
        titles.add(page.title())
        expect(page.get_by_role("alert")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], view
        lines = page.locator(".curl code").evaluate_all(
            "lines => lines.map((line) => (line.focus(), line.textContent))"
        )
        assert len(lines) == page.locator(".card").count() > 0
        for line in set(lines):
            command = f"KEY={KEY}; {line} --silent --fail --noproxy '*'"
            answer = json.loads(subprocess.check_output(command, shell=True))
            assert answer["model"].startswith(("kept@", "sparse@"))
    assert len(titles) == len(VIEWS)


@pytest.mark.parametrize(
    ("model", "hidden", "cards"),
    [
        ("sparse", ["Several words", "Documents"], ["Nearest to “cat”", "Map", "Collocates"]),
        ("slim", ["PMI", "Documents"], ["Nearest to “cat”", "Map", "Senses"]),
    ],
)
def test_a_model_is_offered_only_what_it_can_answer(page, visit, model, hidden, cards):
    visit("word", word="cat", model=model)
    expect(page.locator("h2")).to_have_text(cards)
    expect(page.locator("nav a[hidden]")).to_have_text(hidden)
    for view in ("texts", "model"):
        visit(view, **VIEWS[view], model=model)
        expect(page.get_by_role("alert")).to_have_count(0)
        expect(page.locator("mark, dd").first).to_be_visible()
        expect(page.get_by_text("own documents too")).to_be_hidden()
    visit("documents", query="cat", model=model)
    expect(page.get_by_text("--keep-documents")).to_be_visible()


def test_typing_outlasts_a_slow_answer_and_the_form_a_cut_network(page, visit):
    visit("word")
    word, held = field(page, "Word"), []
    page.route("**/similar?*", lambda route: held.append(route), times=1)
    with page.expect_request("**/similar?*"):
        word.fill("cat")
        word.press("Enter")
    word.fill("vio")
    held[0].continue_()
    expect(card(page, "Nearest to “cat”")).to_be_visible()
    page.keyboard.type("lin")
    expect(word).to_have_value("violin")

    page.context.set_offline(True)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("no answer")
    expect(word).to_have_value("violin")
    expect(word).to_be_focused()
    expect(field(page, "Model")).to_have_value("themes")
    page.context.set_offline(False)
    page.get_by_role("button", name="Try again").click()
    expect(card(page, "Nearest to “violin”")).to_be_visible()


def test_an_answer_that_comes_while_its_page_is_away_keeps_its_own_links(page, visit):
    visit("word")
    held = []
    page.route("**/similar?*", lambda route: held.append(route), times=1)
    with page.expect_request("**/similar?*"):
        field(page, "Word").fill("cat")
        page.keyboard.press("Enter")
    visit("analogy", model="sparse")
    with page.expect_response("**/similar?*"):
        held[0].continue_()
    page.go_back()
    link = listed_words(card(page, "Nearest to “cat”")).first
    assert link.get_attribute("href").startswith("#/word?model=themes&word=cat&why=")


def test_a_tab_keeps_its_question_and_its_typing(page, visit):
    visit("word", word="cat")
    assert page.title() == "cat · Word · themes · wordkin"
    field(page, "Word").fill("viol")
    tab(page, "Analogy").click()
    field(page, "This").fill("tea")
    field(page, "Model").select_option("sparse")
    expect(page).to_have_title("Analogy · sparse · wordkin")
    tab(page, "Word").click()
    expect(card(page, "Nearest to “cat”")).to_contain_text("model=sparse")
    expect(field(page, "Word")).to_have_value("viol")
    page.go_back()
    page.go_back()
    expect(field(page, "Model")).to_have_value("themes")
    expect(field(page, "This")).to_have_value("tea")


def test_the_picker_shows_whole_versions_and_says_which_do_not_exist(page, visit, spaces):
    page.set_viewport_size(PHONE)
    old, picker = spaces["old"], field(page, "Version")
    visit("model", model="themes@19990101")
    expect(picker.locator("option:checked")).to_have_text("unavailable: 19990101")
    picker.select_option(old.label)
    expect(page.locator(".chart")).to_contain_text("cut at 8")
    expect(picker.locator("option:checked")).to_have_text(old.stored.version)
    needed = """(list) => Object.assign(document.createElement("canvas").getContext("2d"),
        {font: getComputedStyle(list).font}).measureText(list.selectedOptions[0].text).width"""
    assert picker.evaluate(needed) + 20 < picker.bounding_box()["width"] < PHONE["width"]
    visit("versus", word="cat", other=old.label)
    for side, space in zip(page.locator(".card").all(), (spaces["themes"], old), strict=True):
        expect(listed_words(side)).to_have_text(words_of(space.similar("cat", 15)))


def test_the_recipe_is_told_in_words(page, visit, spaces):
    visit("model", model=spaces["old"].label)
    recipe = card(page, "How it was made")
    for words in ["English", "The 5 words on either side.", "than chance", "8 numbers a word"]:
        expect(recipe).to_contain_text(words)
    visit("model", model="kept")
    expect(recipe).to_contain_text("The documents that hold it, for names only.")
    expect(recipe).to_contain_text("to search and check against")
    assert not {"undefined", "null", "false", "ramp", "log-ratio"} & {*recipe.inner_text().split()}


def test_copied_turns_back_into_copy(page, visit):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit("pmi", **VIEWS["pmi"])
    button = page.locator(".curl button")
    button.evaluate("""(button) => new MutationObserver(() => (button.title += button.textContent))
        .observe(button, {childList: true})""")
    button.click()
    expect(button).to_have_attribute("title", "Copied" + "Copy")
    assert page.evaluate("navigator.clipboard.readText()") == page.inner_text(".curl code")


def test_the_policy_refuses_markup_and_both_themes_exist(page, url):
    page.goto(f"{url}/")
    settle(page)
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
