import json
import re
import shutil
import subprocess

import pytest
from playwright.sync_api import sync_playwright

import wordkin
from tests.browser import CHROMIUM, QUIET
from tests.reuse_texts import ASSIGNMENT, BEES, BREAD, CHESS, LIGHTHOUSE, READING, SAME_TOPIC
from tests.serving import WORDKIN, environment
from wordkin.cli.main import main


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


@pytest.fixture
def course(tmp_path, monkeypatch):
    files = {
        "essays/ada.txt": f"{ASSIGNMENT}\n{BREAD}\n{BEES}",
        "essays/late/bo.md": f"{ASSIGNMENT}\r\n{BEES}",
        "essays/cy.TXT": f"\ufeff{CHESS} {READING}",
        "essays/di.txt": f"{ASSIGNMENT} {SAME_TOPIC}",
        "readings/guide.txt": READING,
        "assignment.txt": ASSIGNMENT,
    }
    write(tmp_path, files)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def run(course, models, capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["reuse", "--models", str(models), *arguments])
        return stop.value.code or capsys.readouterr().out

    return run


def pairs_of(output):
    return [(pair["text_id"], pair["source_id"]) for pair in json.loads(output)["pairs"]]


def test_the_table_from_a_real_process(course, models):
    write(course, {"essays/eve.pages": "PK"})
    arguments = [
        "reuse",
        "essays",
        "--sources",
        "readings",
        "--ignore",
        "assignment.txt",
        "--passages",
    ]
    done = subprocess.run(
        [*WORDKIN, *arguments], env=environment(models=models), capture_output=True, text=True
    )
    rows = [line.split() for line in done.stdout.splitlines()]
    assert "3 of 4 essays" in done.stdout
    assert rows[3] == ["late/bo.md", "ada.txt", "essay", "100.0%", "100.0%", "1"]
    assert rows[4][:3] == ["cy.TXT", "guide.txt", "reading"]
    assert f"{len(CHESS) + 1}-{len(CHESS) + 1 + len(READING)}" in done.stdout
    assert "Passed over 1 file: 1 .pages (eve.pages)" in done.stderr
    assert done.returncode == 3


def test_the_assignment_counts_unless_it_is_ignored(run):
    assert len(pairs_of(run("essays", "--json"))) == 3
    assert len(pairs_of(run("essays", "--json", "--ignore", "assignment.txt"))) == 1


def test_a_file_is_never_compared_with_itself(run):
    nested = run(".", "--sources", "readings", "--ignore", "assignment.txt", "--json")
    assert pairs_of(nested) == [
        ("essays/late/bo.md", "essays/ada.txt"),
        ("essays/cy.TXT", "guide.txt"),
    ]
    one = run("essays/late/bo.md", "--sources", "essays", "--ignore", "assignment.txt", "--json")
    assert pairs_of(one) == [("bo.md", "ada.txt")]


def test_another_encoding_is_named_or_refused(run, course):
    for name in ("one.txt", "two.txt"):
        (course / name).write_bytes(f"“{BEES}”".encode("cp1252"))
    assert "one.txt" in run("one.txt", "two.txt")
    found = json.loads(run("one.txt", "two.txt", "--encoding", "cp1252", "--json"))
    assert found["pairs"][0]["passages"][0]["text"] == f"“{BEES}”"
    found = json.loads(run("one.txt", "two.txt", "--encoding-errors", "replace", "--json"))
    assert found["pairs"][0]["passages"][0]["text"] == BEES


def test_a_class_with_unreadable_files_is_still_checked(run, course, capsys):
    write(course, {"essays/scan.pdf": "%PDF", "essays/eve.pages": "PK"})
    assert run("essays", "--ignore", "assignment.txt", "--encoding", "cp1252", "--json") == 3
    output = capsys.readouterr().out
    unread = {file["name"]: file["reason"] for file in json.loads(output)["unread"]}
    assert sorted(unread) == ["cy.TXT", "scan.pdf"]
    assert "byte-order mark" in unread["cy.TXT"]
    assert json.loads(output)["passed_over"] == ["eve.pages"]
    assert pairs_of(output) == [("late/bo.md", "ada.txt")]
    assert "scan.pdf" in run("essays/ada.txt", "essays/di.txt", "--ignore", "essays/scan.pdf")


def test_pages_and_markdown_are_checked_without_their_markup(run, course):
    linked = BEES.replace("clover", "[clover](https://example.org/a/long/way/to/the/meadow)")
    write(course, {"a.md": f"# Bees\n\n{linked}", "b.html": f"<p>{BEES}<script>go()</script>"})
    (passage,) = json.loads(run("a.md", "--sources", "b.html", "--json"))["pairs"][0]["passages"]
    assert (passage["kind"], passage["text"], passage["source_text"]) == ("verbatim", linked, BEES)


def test_files_of_one_name_are_told_apart(run, course):
    write(course, {"2025/g/a.txt": BEES, "2024/g/a.txt": BREAD, "2023/g/a.txt": BEES})
    found = run("2025", "--sources", "2024", "--sources", "2023", "--json")
    assert pairs_of(found) == [("2025/g/a.txt", "2023/g/a.txt")]


def test_each_folder_can_be_an_authors(run, course):
    texts = {"ada/1.txt": BREAD, "ada/2.txt": f"{BREAD} {BEES}", "bo/3.txt": BEES}
    texts |= {"x.txt": CHESS, "y.txt": CHESS}
    write(course / "class", texts)
    assert len(pairs_of(run("class", "--json"))) == 3
    paired = pairs_of(run("class", "--authors", "--json"))
    assert paired == [("bo/3.txt", "ada/2.txt"), ("x.txt", "y.txt")]
    assert pairs_of(run("class/ada", "class/bo", "--authors", "--json")) == [("3.txt", "2.txt")]


def test_the_archive_is_named_by_its_ids(run, course):
    write(course, {"past/2023/zoe.txt": BEES, "past/ada.txt": BREAD})
    wordkin.build("past", "past", "kept", keep_documents=True, min_count=1, dim="none")
    found = run("essays/ada.txt", "--archive", "--models", "kept", "--json")
    same = {pair["source_id"]: pair["same_id"] for pair in json.loads(found)["pairs"]}
    assert same == {"2023/zoe.txt": False, "ada.txt": True}
    assert "--keep-documents" in run("essays", "--archive")


def test_essays_that_were_archived_from_the_folder_above(run, course):
    write(course, {"in/2024/ada.txt": BEES, "in/2025/ada.txt": f"{BEES} {BREAD}"})
    write(course, {"in/2025/bo.txt": CHESS})
    wordkin.build("in", "past", "kept", keep_documents=True, min_count=1, dim="none")
    arguments = ["in/2025", "--archive", "--models", "kept"]
    table = run(*arguments)
    assert (table.count("archived, same name"), "add --kept" in table) == (2, True)
    assert pairs_of(run(*arguments, "--kept", "--json")) == [("2025/ada.txt", "2024/ada.txt")]


def test_a_linked_folder_is_named_as_unchecked(run, course, capsys):
    (course / "essays/linked").symlink_to(course / "readings")
    assert run("essays", "--json") == 3
    assert [file["name"] for file in json.loads(capsys.readouterr().out)["unread"]] == ["linked/"]


def test_an_earlier_report_is_no_essay(run, course):
    first = run("essays", "--report", "essays/class.html", "--passages")
    write(course, {"essays/out.txt": first})
    assert run("essays", "--report", "essays/class.html", "--passages") == first
    notes = json.loads(run("essays", "--json"))["notes"]
    assert [note.split()[0] for note in notes] == ["class.html", "out.txt"]


@pytest.mark.parametrize("text", ["", " \n", "---", "See attached.", ASSIGNMENT])
def test_an_essay_with_nothing_to_check_is_not_cleared(run, course, capsys, text):
    write(course, {"essays/zed.txt": text})
    assert run("essays", "--ignore", "assignment.txt", "--report", "class.html") == 3
    assert re.search(r"(?s) of 4 essays.*not checked.*zed.txt", capsys.readouterr().out)
    assert "zed.txt" not in (course / "class.html").read_text().split('id="class"')[1]


def test_shared_references_neither_head_the_list_nor_count(run, course):
    listed = "References\n\nReef, A. (1921). A history of granite towers on the northern coast."
    texts = {"a.txt": f"Mine.\n\n{listed}", "b.txt": f"Ours.\n\n{listed}"}
    texts |= {"c.txt": f"{BEES} {LIGHTHOUSE[0]}", "d.txt": f"{BREAD} {LIGHTHOUSE[0]}"}
    write(course / "cited", texts)
    assert "2 of 4 essays" in run("cited")
    assert pairs_of(run("cited", "--json")) == [("c.txt", "d.txt"), ("a.txt", "b.txt")]


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_the_report_in_a_browser(run, course):
    markup = "<img src=x onerror=window.hit=1></td></table><script>window.hit=1</script>"
    essay = f"{markup}\n\n{CHESS}\n\nA guide says, “{LIGHTHOUSE[0]}” {BREAD}"
    write(course, {"essays/<b>fay.txt": essay, "essays/scan.pdf": "%PDF", "essays/eve.pages": ""})
    arguments = ["essays", "--sources", "readings", "--ignore", "assignment.txt", "--report"]
    assert "among the files" in run(*arguments, "assignment.txt")
    assert run(*arguments, "class.html") == 3
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET).new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((course / "class.html").as_uri())
        assert len(requests) == 1
        assert page.locator("img, script").count() == 0
        ranked = page.locator("#class td:first-child").all_inner_texts()
        assert ranked[3:] == ["<b>fay.txt", "di.txt"]
        unchecked = page.locator("#unchecked td:first-child").all_inner_texts()
        assert unchecked == ["scan.pdf", "eve.pages"]

        fay = page.locator("section.essay", has=page.locator("h2", has_text="<b>fay.txt"))
        assert markup in fay.inner_text()
        assert fay.locator("mark.verbatim").all_inner_texts() == [CHESS, BREAD]
        row = fay.locator("tr", has=page.locator("mark.cited"))
        own, source = (cell.bounding_box() for cell in row.locator("td").all())
        assert (own["y"], round(own["x"] + own["width"])) == (source["y"], round(source["x"]))
        assert LIGHTHOUSE[0] in row.locator("td").last.inner_text()
        assert "guide.txt" in row.locator("td").last.inner_text()
        # The summary has a page, and so has each essay with passages.
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf())) == 5


def test_mistakes_are_explained(run, course, models):
    assert "nothing to compare" in run("assignment.txt")
    assert "absent does not exist" in run("essays", "--sources", "absent")
    assert "holds no model. Any will do: `wordkin build" in run("essays", "--models", "essays")
    for name in ("first", "second"):
        shutil.copytree(models / "themes", course / "two" / name)
    assert "--model NAME. Models: first, second" in run("essays", "--models", "two")
    assert run("essays", "--models", "two", "--model", "second").startswith("second@")
