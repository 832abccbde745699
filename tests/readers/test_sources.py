import io
import sys
from collections import Counter

import pytest
from xopen import xopen

from wordkin.errors import InputError
from wordkin.readers import sources
from wordkin.readers.sources import describe_replaced, read_lines, read_text

TEXT = "The café is open.\nIt closes at nine.\n"
COMPRESSIONS = ["", ".gz", ".bz2", ".xz", ".zst"]


def packed(folder, suffix, text=TEXT):
    path = folder / f"text.txt{suffix}"
    with xopen(path, "wb", threads=0) as file:
        file.write(text.encode())
    return path


@pytest.mark.parametrize("suffix", COMPRESSIONS)
def test_compression_is_undone_in_files_and_on_standard_input(tmp_path, monkeypatch, suffix):
    path = packed(tmp_path, suffix)
    assert (path.read_bytes() == TEXT.encode()) == (suffix == "")
    assert read_text(path) == read_text(path.as_uri()) == TEXT
    assert read_text(path.rename(tmp_path / "no suffix")) == TEXT
    piped = io.BufferedReader(io.BytesIO((tmp_path / "no suffix").read_bytes()))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(piped))
    assert read_text("-") == TEXT


@pytest.mark.parametrize("suffix", COMPRESSIONS[1:])
@pytest.mark.parametrize("damage", ["cut", "overwritten"])
def test_a_damaged_archive_is_named(tmp_path, suffix, damage):
    path = packed(tmp_path, suffix, "".join(f"line {n * n}\n" for n in range(2000)))
    whole = path.read_bytes()
    path.write_bytes(whole[:-40] if damage == "cut" else whole[:12] + b"\xff" * 60 + whole[72:])
    with pytest.raises(InputError, match=path.name):
        read_text(path)


@pytest.mark.parametrize(
    ("saved", "encoding"),
    [
        (TEXT.encode("utf-8-sig"), "utf-8"),
        (TEXT.replace("\nIt", "\n\ufeffIt").encode(), "UTF8"),
        (TEXT.replace("\n", "\r\n").encode(), "utf-8"),
        (TEXT.replace("\n", "\r").encode(), "utf-8"),
        (TEXT.encode("cp1252"), "cp1252"),
        (TEXT.encode("utf-16"), "utf-16"),
        (f"\ufeff{TEXT}".encode("utf-16-le"), "utf-16-le"),
    ],
)
def test_marks_line_ends_and_named_encodings(tmp_path, saved, encoding):
    (tmp_path / "a.txt").write_bytes(saved)
    assert list(read_lines(tmp_path / "a.txt", encoding)) == TEXT.splitlines(keepends=True)


@pytest.mark.parametrize(
    "saved",
    [
        "It’s an essay…".encode("cp1252"),
        TEXT.encode("utf-16"),
        "ab".encode("utf-16-le"),
        b"\x89PNG",
    ],
)
def test_another_encoding_names_the_file_and_the_option(tmp_path, saved):
    (tmp_path / "essay.txt").write_bytes(saved)
    with pytest.raises(InputError, match=r"essay.txt, line 1 .*not utf-8 text.*--encoding"):
        read_text(tmp_path / "essay.txt")


@pytest.mark.parametrize("encoding", ["klingon", "hex", "a\0"])
def test_an_unknown_encoding(tmp_path, encoding):
    with pytest.raises(InputError, match=r"--encoding .* is unknown"):
        read_text(packed(tmp_path, ""), encoding)


def test_an_endless_line_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "LONGEST_LINE", 10)
    with pytest.raises(InputError, match="a line of over 10 characters"):
        read_text(packed(tmp_path, ""))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("suffix", ["", ".gz"])
def test_a_bad_byte_deep_in_a_file_is_named_by_its_line(tmp_path, line_end, suffix):
    sound = f"café crème{line_end}".encode() * 9000
    with xopen(path := tmp_path / f"big.txt{suffix}", "wb", threads=0) as file:
        file.write(sound + b"a \xff b" + sound)
    with pytest.raises(InputError, match=r"big.txt.*, line 9001 is not utf-8.*-errors replace"):
        read_text(path)


def test_replacing_counts_only_its_own_marks(tmp_path):
    (path := tmp_path / "a.txt").write_bytes("é \ufffd\n".encode() + b"\xff and \xfe\n")
    replaced = Counter()
    lines = list(read_lines(path, errors="replace", replaced=replaced))
    assert "".join(lines) == path.read_bytes().decode(errors="replace")
    assert describe_replaced(replaced) == f"Replaced 2 undecodable characters, in {path} (2)."


@pytest.mark.parametrize("encoding", ["cp1252", "latin-1", "utf-16"])
@pytest.mark.parametrize("errors", ["strict", "replace"])
def test_a_utf8_mark_contradicts_another_encoding(tmp_path, encoding, errors):
    (tmp_path / "a.txt").write_text(TEXT, "utf-8-sig")
    with pytest.raises(InputError, match=f"UTF-8 byte-order mark.*--encoding {encoding}"):
        list(read_lines(tmp_path / "a.txt", encoding, errors=errors))
