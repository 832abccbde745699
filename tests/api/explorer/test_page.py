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
    neighbors_of,
    open_tab,
    settle,
    words_of,
)
from wordkin.collection.activity import Activity, write_activity

VIEWS = {
    "word": {"word": "cat", "why": "dog"},
    "several": {"words": "cat, dog, horse, tea", "minus": "car", "others": "fox, milk"},
    "analogy": {"a": "cat", "b": "fed", "c": "tea"},
    "pmi": {"word": "cat", "context": "furry"},
    "documents": {"query": "keepers of the lighthouse"},
    "document": {"id": "bees.md", "start": 12, "end": 30},
    "texts": {"a": f"It's true. {SOURCE}", "b": SOURCE, "archive": "true"},
    "question": {"query": "Who fed the cat?", "passages": "He drove a car.\nShe fed a dog."},
    "model": {},
    "versus": {"word": "cat", "other": "sparse"},
}


def test_a_wrong_key_is_refused_and_the_right_one_holds_on_the_way_back(stranger, url):
    stranger.goto(f"{url}/#/word?word=cat")
    key = stranger.get_by_label("API key")
    key.fill("wrong")
    key.press("Enter")
    expect(stranger.get_by_text("refused that key")).to_be_visible()
    open_tab(stranger, "Check a text")
    expect(field(stranger, "Text")).to_be_visible()
    key.fill(KEY)
    key.press("Enter")
    expect(stranger.get_by_text("See what a text takes")).to_be_visible()
    stranger.go_back()
    expect(neighbors_of(stranger, "cat")).to_be_visible()
    assert KEY not in stranger.content() + stranger.url


def test_it_opens_on_what_the_model_holds(page, visit, spaces):
    visit("", model="kept")
    expect(field(page, "Search the documents")).to_be_visible()
    expect(page.get_by_text("kept holds 17 documents")).to_be_visible()
    for title, length in [("Key terms", {"min_words": 2}), ("Key words", {"max_words": 1})]:
        terms = [one.term for one in spaces["kept"].terms(30, **length).terms]
        expect(card(page, title).get_by_role("link")).to_contain_text(terms)
    card(page, "Key words").get_by_role("link").first.click()
    expect(neighbors_of(page, terms[0])).to_be_visible()
    visit("", model=spaces["old"].label)
    expect(field(page, "Word or term")).to_be_visible()
    expect(card(page, "Some of the").get_by_role("link").first).to_be_visible()


@pytest.mark.parametrize("model", ["kept", "sparse"])
def test_every_example_is_one_that_the_model_can_answer(page, visit, model):
    shown = {"pmi": ".formula", "analogy": "td", "texts": ".passages", "question": ".prose mark"}
    for view, answer in (shown | ({"several": ".heat"} if model == "kept" else {})).items():
        visit(view, model=model)
        page.get_by_role("button", name="Try an example").click()
        expect(page.locator(answer).first).to_be_visible()
        settle(page)
        expect(page.get_by_role("alert")).to_have_count(0)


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
        ("sparse", ["Search", "Glossary", "Several words"], ["“cat”", "Map", "Collocates"]),
        ("slim", ["Search", "PMI"], ["“cat”", "Map", "Senses"]),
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


def test_a_gateways_own_errors_are_explained(page, visit):
    answers = {
        "status 503: No healthy upstream": (503, '{"message": "No healthy upstream"}'),
        "status 429": (429, '{"detail": [], "error": {"code": 7}}'),
        "status 502: Bad Gateway": (502, "<html>nginx</html>"),
        "status 500": (500, "null"),
    }
    waiting = [{"status": status, "body": body} for status, body in answers.values()]
    page.route("**/pmi?*", lambda route: route.fulfill(**waiting.pop(0)), times=len(waiting))
    visit("pmi", **VIEWS["pmi"])
    for said in answers:
        expect(page.get_by_role("alert")).to_contain_text(said)
        page.get_by_role("button", name="Try again").click()
    expect(page.locator(".formula")).to_be_visible()


def test_an_answer_that_comes_while_its_page_is_away_keeps_its_own_links(page, visit):
    visit("word")
    held = []
    page.route("**/similar?*", lambda route: held.append(route), times=1)
    with page.expect_request("**/similar?*"):
        field(page, "Word or term").fill("cat")
        page.keyboard.press("Enter")
    visit("analogy", model="sparse")
    with page.expect_response("**/similar?*"):
        held[0].continue_()
    page.go_back()
    link = neighbors_of(page, "cat").get_by_role("link", name="Why").first
    assert link.get_attribute("href").startswith("#/word?model=themes&word=cat&why=")


def test_the_picker_shows_whole_versions_and_says_which_do_not_exist(page, visit, spaces):
    page.set_viewport_size(PHONE)
    old, picker = spaces["old"], field(page, "Version")
    visit("model", model="themes@19990101")
    expect(picker.locator("option:checked")).to_have_text("unavailable: 19990101")
    current = f"current: {spaces['themes'].stored.version}"
    expect(picker.locator("option").first).to_have_text(current)
    picker.select_option(old.label)
    expect(page.locator(".chart")).to_contain_text("cut at 8")
    expect(picker.locator("option:checked")).to_have_text(old.stored.version)
    needed = """(list) => Object.assign(document.createElement("canvas").getContext("2d"),
        {font: getComputedStyle(list).font}).measureText(list.selectedOptions[0].text).width"""
    assert picker.evaluate(needed) + 20 < picker.bounding_box()["width"] < PHONE["width"]


def test_two_models_are_compared_by_words_and_against_stays(page, visit, spaces):
    old, against = spaces["old"], field(page, "Against")
    visit("versus", word="cat")
    against.select_option(old.label)
    expect(card(page, old.label)).to_be_visible()
    for side, space in zip(page.locator(".card").all(), (spaces["themes"], old), strict=True):
        expect(listed_words(side)).to_have_text(words_of(space.similar("cat", 15)))
    against.select_option("sparse")
    expect(card(page, "sparse")).to_be_visible()
    field(page, "Version").select_option(old.label)
    expect(page.locator("h2")).to_have_text([old.label, "sparse"])
    expect(against).to_have_value("sparse")

    visit("versus", word="untame", model="kept", other="themes")
    expect(page.get_by_role("alert")).to_contain_text("does not know “untame”")
    expect(page.get_by_text("The lists share").or_(page.locator("mark"))).to_have_count(0)

    def in_the_plural(route):
        answer = route.fetch().json()
        for near in answer["neighbors"]:
            near.update(word=f"{near['word']}s", forms=[near["word"]])
        route.fulfill(json=answer)

    page.route("**/similar?*", in_the_plural, times=1)
    visit("versus", word="cat", model="themes", other="themes")
    expect(page.get_by_text("The lists share 15 neighbours")).to_be_visible()


def test_the_recipe_is_told_in_words(page, visit, spaces):
    visit("model", model=spaces["old"].label)
    recipe = card(page, "How it was made")
    for words in ["English", "The 5 words on either side.", "than chance", "8 numbers a word"]:
        expect(recipe).to_contain_text(words)
    visit("model", model="kept")
    expect(recipe).to_contain_text("The documents that hold it, for names only.")
    expect(recipe).to_contain_text("to search and check against")
    assert not {"undefined", "null", "false", "ramp", "log-ratio"} & {*recipe.inner_text().split()}


def test_the_work_behind_the_server_is_shown_until_it_ends(page, visit, spaces):
    folder, progress = spaces["kept"].stored.folder.parent, page.locator("#progress")
    visit("documents", model="kept")
    expect(progress).to_be_hidden()
    try:
        write_activity(folder, Activity(task="Encoding passages", done=1200, total=9000))
        page.evaluate("dispatchEvent(new Event('focus'))")
        expect(progress).to_contain_text("Encoding passages: 1,200 of 9,000")
        assert progress.locator("progress").evaluate("(bar) => bar.position") == 1200 / 9000
    finally:
        write_activity(folder, None)
    expect(progress).to_be_hidden()


def test_copied_turns_back_into_copy(page, visit):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit("pmi", **VIEWS["pmi"])
    button = page.locator(".curl button")
    button.evaluate("""(button) => new MutationObserver(() => (button.title += button.textContent))
        .observe(button, {childList: true})""")
    button.click()
    expect(button).to_have_attribute("title", "Copied" + "Copy")
    assert page.evaluate("navigator.clipboard.readText()") == page.inner_text(".curl code")


def test_the_policy_refuses_markup_and_both_themes_exist(page, visit):
    visit("model")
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
