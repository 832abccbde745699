"""Completions, and that nothing typed is lost."""

from playwright.sync_api import expect

from tests.api.explorer.pages import SOURCE, card, field, neighbors_of, open_tab, settle


def test_a_picked_completion_is_looked_up_and_the_list_stays_shut(windowed, url):
    page = windowed
    page.goto(f"{url}/#/word")
    settle(page)
    word, options = field(page, "Word or term"), page.get_by_role("listbox").get_by_role("option")

    def stays_at(text):
        expect(neighbors_of(page, text)).to_be_visible()
        page.wait_for_timeout(300)  # longer than a list takes to open
        assert (word.input_value(), options.count()) == (text, 0)

    word.press_sequentially("ca")
    options.get_by_text("car", exact=True).click()
    stays_at("car")
    page.keyboard.press("Enter")
    stays_at("car")

    word.fill("viola")  # the pointer still rests where the list opens
    word.press("Backspace")
    expect(options).to_have_count(2)
    options.last.hover()
    chosen = options.first.text_content()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    stays_at(chosen)

    word.fill("tea")
    word.press("Enter")  # before its completions have come
    stays_at("tea")


def test_typing_outlasts_a_slow_answer_and_the_form_a_cut_network(page, visit):
    visit("word")
    word, held = field(page, "Word or term"), []
    page.route("**/similar?*", lambda route: held.append(route), times=1)
    with page.expect_request("**/similar?*"):
        word.fill("cat")
        word.press("Enter")
    word.fill("vio")
    held[0].continue_()
    expect(neighbors_of(page, "cat")).to_be_visible()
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
    expect(neighbors_of(page, "violin")).to_be_visible()


def test_a_tab_keeps_its_question_and_its_typing(page, visit):
    visit("word", word="cat")
    assert page.title() == "cat · Thesaurus · themes · wordkin"
    field(page, "Word or term").fill("viol")
    open_tab(page, "Analogy")
    field(page, "This").fill("tea")
    field(page, "Model").select_option("sparse")
    expect(page).to_have_title("Analogy · sparse · wordkin")
    page.reload()
    open_tab(page, "Thesaurus")
    expect(neighbors_of(page, "cat")).to_contain_text("model=sparse")
    expect(field(page, "Word or term")).to_have_value("viol")
    page.go_back()
    page.go_back()
    expect(field(page, "Model")).to_have_value("themes")
    expect(field(page, "This")).to_have_value("tea")


def test_a_text_outlasts_back_forward_and_a_reload_and_no_example_replaces_it(page, visit):
    visit("question")
    passages, example = field(page, "Passages, one a line"), page.get_by_text("Try an example")
    expect(example).to_be_visible()
    passages.fill(SOURCE)
    expect(example).to_be_hidden()
    page.reload()
    settle(page)
    expect(passages).to_have_value(SOURCE)
    expect(example).to_be_hidden()

    field(page, "Question").fill("reef")
    page.keyboard.press("Enter")
    expect(card(page, "Best first")).to_be_visible()
    passages.fill(f"{SOURCE} It is white.")
    page.go_back()
    expect(passages).to_have_value(SOURCE)
    expect(field(page, "Question")).to_have_value("reef")
    page.go_forward()
    expect(passages).to_have_value(f"{SOURCE} It is white.")
