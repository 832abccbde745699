import http.server
import json
import os
import stat
import tarfile
import threading
import zipfile
from functools import partial

import pytest

from wordkin.errors import InputError
from wordkin.readers import archives
from wordkin.readers.corpus import read_documents
from wordkin.readers.finding import describe_passed_over, find_files
from wordkin.readers.sources import read_lines, read_text


def fill(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name, encoding="utf-8")


def contents(*locations):
    sources = find_files(locations, [".txt"]).sources
    return {s.name: "".join(read_lines(s.location, content=s.content)) for s in sources}


def test_a_folder_gives_its_known_files_and_names_the_rest(tmp_path):
    wanted = ["B.TXT", "a.txt.gz", "deep (copy 2)/cafe\u0301.txt"]
    fill(tmp_path, *wanted, ".git/notes.txt", "~$open.txt", "a.odt", "b.ODT", "c.odt", "LICENSE")
    found, passed_over, *_ = find_files([tmp_path], [".txt"])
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
    assert list(contents(*[tmp_path / names[0]] * 2)) == ["essay.txt"]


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


@pytest.fixture
def linked(tmp_path):
    """A folder with links of every kind."""
    fill(tmp_path, "docs/z.txt", "docs/v2/b.txt", "docs/.data/c.txt", "private/secret.txt")
    links = {
        "a.txt": "z.txt",
        "latest": "v2",
        "v2/up": "..",
        "c.txt": ".data/c.txt",
        "out.txt": "../private/secret.txt",
        "far.txt": tmp_path / "private/secret.txt",
        "chain.txt": "out.txt",
        "student": "../private",
        "gone.txt": "nowhere.txt",
        "loop.txt": "loop.txt",
    }
    for name, target in links.items():
        (tmp_path / "docs" / name).symlink_to(target)
    return tmp_path / "docs"


def packed(folder, suffix, top=""):
    path = folder.with_suffix(suffix)
    if suffix != ".zip":
        with tarfile.open(path, "w" if suffix == ".tar" else "w:gz") as archive:
            archive.add(folder, top or ".")
        return path
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in folder.rglob("*"):
            name = f"{top}/{file.relative_to(folder)}".lstrip("/")
            if file.is_symlink():
                (link := zipfile.ZipInfo(name)).external_attr = stat.S_IFLNK << 16
                archive.writestr(link, str(file.readlink()))
            else:
                archive.write(file, name)
    return path


@pytest.mark.parametrize("form", ["folder", "url", ".zip", ".tar.gz", ".tgz", ".tar"])
def test_no_link_leads_out_of_a_folder_and_each_is_named(linked, form):
    location = {"folder": linked, "url": f"file://{linked}"}.get(form) or packed(linked, form, "d")
    assert contents(location) == {
        "c.txt": "docs/.data/c.txt",
        "v2/b.txt": "docs/v2/b.txt",
        "z.txt": "docs/z.txt",
    }
    found = find_files([location], [".txt"])
    unread = sorted(source.name.rstrip("/") for source, _ in found.unread)
    assert unread == ["chain.txt", "far.txt", "gone.txt", "loop.txt", "out.txt", "student"]
    assert all(reason.startswith(f"{source.name} is a") for source, reason in found.unread)
    assert sorted(source.name for source in found.repeated) == ["a.txt", "latest/", "v2/up/"]


def test_a_pattern_keeps_to_its_folder_and_a_link_named_outright_is_followed(linked):
    assert list(contents(linked / "**/*.txt")) == ["c.txt", "v2/b.txt", "z.txt"]
    unread = find_files([linked / "*/*.txt"], []).unread
    assert [source.name for source, _ in unread] == ["student/"]
    assert list(contents(linked / "out.txt")) == ["out.txt"]
    assert list(contents(linked / "student")) == ["secret.txt"]


def test_an_unreadable_folder_and_a_pipe_are_named(tmp_path, monkeypatch):
    fill(tmp_path, "a.txt", "locked/b.txt")
    os.mkfifo(tmp_path / "pipe.txt")

    def scandir(path, real=os.scandir):  # root may read any folder
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return real(path)

    monkeypatch.setattr(os, "scandir", scandir)
    assert sorted(reason for _, reason in find_files([tmp_path], [".txt"]).unread) == [
        "locked/ cannot be read: Permission denied.",
        "pipe.txt is not a regular file.",
    ]


@pytest.mark.parametrize("top", ["", "site"])
@pytest.mark.parametrize("suffix", [".zip", ".tar.gz"])
def test_an_archive_is_its_folder(tmp_path, suffix, top):
    fill(tmp_path / "docs", "é.txt", "d/a.txt", "d/photo.png", "__MACOSX/._a.txt")
    archive = packed(tmp_path / "docs", suffix, top)
    expected = {"d/a.txt": "d/a.txt", "é.txt": "é.txt"}
    assert contents(archive) == contents(tmp_path / f"*{suffix}") == expected
    archive.write_bytes(archive.read_bytes()[:-60])
    with pytest.raises(InputError, match=f"docs{suffix} (is damaged|cannot be read)"):
        contents(archive)


def test_a_members_name_cannot_climb_and_a_damaged_member_is_named(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w") as archive:
        for name in ("../../a.txt", "/etc/b.txt", "d\\c.txt"):
            archive.writestr(name, "tide")
    assert list(contents(path)) == ["a.txt", "d/c.txt", "etc/b.txt"]
    path.write_bytes(path.read_bytes().replace(b"tide", b"side", 1))
    with pytest.raises(InputError, match=r"a.zip/a.txt cannot be read: Bad CRC"):
        contents(path)


@pytest.mark.parametrize("suffix", [".zip", ".tar.gz"])
@pytest.mark.parametrize("limit", ["EXPANDED_BYTES", "MOST_MEMBERS"])
def test_an_archive_past_its_limits_is_refused(tmp_path, monkeypatch, suffix, limit):
    fill(tmp_path, "docs/a.txt")
    (tmp_path / "docs/b.txt").write_text(" " * 2**20)
    monkeypatch.setattr(archives, limit, 1)
    with pytest.raises(InputError, match="expands to over"):
        contents(packed(tmp_path / "docs", suffix))


REQUESTED, SIGNED = [], "/a%7Eb.txt?key=x%2Fy%3D&sig=a%2Bb+c"


class WithoutRanges(http.server.SimpleHTTPRequestHandler):
    def send_head(self):
        REQUESTED.append(self.path)
        if self.path == "/moved.txt":
            self.send_response(302)
            self.send_header("Location", SIGNED)
            return self.end_headers()
        self.path = self.path.removeprefix("http://127.0.0.1:" + str(self.server.server_port))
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
    assert [document.text for _, document in read_documents(source)] == ["tide"]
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


def test_a_signed_address_is_sent_as_it_is_written(tmp_path, site):
    fill(tmp_path, "a~b.txt", "é b.txt", "docs/c.txt")
    packed(tmp_path / "docs", ".zip")
    REQUESTED.clear()
    assert read_text(site + SIGNED) == read_text(f"{site}/moved.txt") == "a~b.txt"
    assert read_text(f"simplecache::{site}{SIGNED}") == "a~b.txt"
    assert set(REQUESTED) == {SIGNED, "/moved.txt"}
    assert read_text(f"{site}/é b.txt") == "é b.txt"
    assert contents(f"{site}/docs.zip?sig=a%2Fb") == {"c.txt": "docs/c.txt"}


def test_the_environments_proxy_is_used(tmp_path, site, monkeypatch):
    """The site is its own proxy. A request to a proxy carries the whole address."""
    fill(tmp_path, "a.txt")
    for name in ("no_proxy", "NO_PROXY", "http_proxy"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HTTP_PROXY", site)
    assert read_text(f"{site}/a.txt") == "a.txt" and REQUESTED[-1] == f"{site}/a.txt"
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    assert read_text(f"{site}/a.txt") == "a.txt" and REQUESTED[-1] == "/a.txt"


def test_a_sphinx_sites_sources_are_not_read_beside_their_pages(tmp_path):
    (tmp_path / "site/_sources").mkdir(parents=True)
    for name in ("a.html", "_sources/a.rst.txt", "_sources/b.rst.txt"):
        (tmp_path / "site" / name).write_text("tide")
    found = find_files([tmp_path], {".html", ".txt"})
    assert [source.name for source in found.sources] == ["site/_sources/b.rst.txt", "site/a.html"]
    assert "site/_sources/a.rst.txt" in found.notes[0]
