import http.server
import json
import threading
import zipfile
from functools import partial

import pytest

from wordkin.errors import InputError
from wordkin.readers.finding import describe_passed_over, find_files
from wordkin.readers.sources import read_text
from wordkin.readers.units import read_units
from wordkin.recipe import Reading


def fill(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name, encoding="utf-8")


def contents(*locations):
    return {s.name: read_text(s.location) for s in find_files(locations, [".txt"]).sources}


def test_a_folder_gives_its_known_files_and_names_the_rest(tmp_path):
    wanted = ["B.TXT", "a.txt.gz", "deep (copy 2)/cafe\u0301.txt"]
    fill(tmp_path, *wanted, ".git/notes.txt", "~$open.txt", "a.odt", "b.ODT", "c.odt", "LICENSE")
    found, passed_over = find_files([tmp_path], [".txt"])
    assert [source.name for source in found] == ["B.TXT", "a.txt.gz", "deep (copy 2)/café.txt"]
    assert [source.location for source in found] == [str(tmp_path / name) for name in wanted]
    assert describe_passed_over(passed_over) == (
        "Passed over 6 files: 3 .odt (a.odt, b.ODT, c.odt), "
        "2 hidden (.git/notes.txt, ~$open.txt), 1 without a suffix (LICENSE)."
    )


def test_files_of_one_name_are_told_apart_by_their_folders(tmp_path):
    names = ["2023/x/essay.txt", "2024/x/essay.txt"]
    fill(tmp_path, *names, "2024/x/other.txt")
    found = contents(tmp_path / "2023/x", tmp_path / "2024/x")
    assert found == {**{name: name for name in names}, "other.txt": "2024/x/other.txt"}
    assert list(contents(*[tmp_path / names[0]] * 2)) == ["essay.txt", "essay.txt (2)"]


def test_nothing_to_read(tmp_path):
    with pytest.raises(InputError, match=r"gone.txt does not exist"):
        contents(tmp_path / "gone.txt")
    for location in (tmp_path, tmp_path / "*.txt", f"file://{tmp_path}/*.txt"):
        with pytest.raises(InputError, match="holds or matches no file"):
            contents(location)
    fill(tmp_path, "a.odt")
    with pytest.raises(InputError, match=r"holds no file ending in .txt, only 1 .odt \(a.odt\)"):
        contents(tmp_path)
    with pytest.raises(InputError, match="cannot be read"):
        read_text(tmp_path)
    with pytest.raises(InputError, match="cannot be read: Protocol not known"):
        contents("nowhere://a.txt")


@pytest.mark.parametrize("scheme", ["", "file://"])
def test_a_quoted_pattern_and_a_name_that_looks_like_one(tmp_path, scheme):
    fill(tmp_path, "a.log", "d/b.log", "c.txt", "[old]/e.txt", "f [1].txt")
    assert contents(f"{scheme}{tmp_path}/**/*.log") == {"a.log": "a.log", "d/b.log": "d/b.log"}
    assert contents(f"{scheme}{tmp_path}/[old]") == {"e.txt": "[old]/e.txt"}
    assert contents(f"{scheme}{tmp_path}/f [1].txt") == {"f [1].txt": "f [1].txt"}


def test_files_folders_and_patterns_in_an_archive(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "c.zip", "w") as archive:
        for name in ("d/a.txt", "d/e/b.txt", "d/photo.png", "top.txt"):
            archive.writestr(name, name)
    monkeypatch.chdir(tmp_path)
    assert contents("zip://d::c.zip") == {"a.txt": "d/a.txt", "e/b.txt": "d/e/b.txt"}
    assert list(contents(f"zip://::{tmp_path}/c.zip")) == ["d/a.txt", "d/e/b.txt", "top.txt"]
    assert contents(f"zip://d/*.txt::file://{tmp_path}/c.zip") == {"a.txt": "d/a.txt"}
    assert contents("zip://top.txt::c.zip") == {"top.txt": "top.txt"}
    with pytest.raises(InputError, match=r"zip://gone.txt::c.zip .*no item named"):
        contents("zip://gone.txt::c.zip")


class WithoutRanges(http.server.SimpleHTTPRequestHandler):
    def send_head(self):
        return self.send_error(403) if "expired" in self.path else super().send_head()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site(tmp_path):
    handler = partial(WithoutRanges, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_signed_address_keeps_its_format_and_its_secret(tmp_path, site):
    (tmp_path / "a b.jsonl").write_text(json.dumps({"text": "tide"}))
    [source] = find_files([f"{site}/a%20b.jsonl?sig=secret"], []).sources
    assert source.name == "a b.jsonl"
    assert [unit.text for unit in read_units(source, Reading())] == ["tide"]
    with pytest.raises(InputError, match=r"b.jsonl cannot be read: the server answered 403"):
        read_text(f"{site}/a%20b.jsonl?sig=expired")
    with pytest.raises(InputError, match=r"gone.txt cannot be read: the server answered 404"):
        read_text(f"{site}/gone.txt?sig=secret")


def test_a_large_file_a_page_and_a_folder_from_a_server_without_ranges(tmp_path, site):
    (tmp_path / "big.txt").write_text(text := f"{'tide ' * 1000}\n" * 1300)
    assert contents(f"{site}/big.txt") == {"big.txt": text}
    fill(tmp_path, "d/a.txt", "d/b.txt")
    assert contents(f"{site}/d/") == {"a.txt": "d/a.txt", "b.txt": "d/b.txt"}
    assert contents(f"{site}/d/a*.txt") == {"a.txt": "d/a.txt"}
    (tmp_path / "page.html").write_text(page := f'<a href="{site}/page.html/a.txt">a</a>')
    assert contents(f"{site}/page.html") == {"page.html": page}
