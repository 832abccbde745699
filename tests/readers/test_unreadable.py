import gzip
import zlib

import pytest

from tests.readers.files import SAMPLES, pdf_file, word_file
from wordkin.errors import InputError
from wordkin.readers.sources import Source
from wordkin.readers.texts import read_file_text

OLE_CONTAINER = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
UNREADABLE = {
    "scan.pdf": (lambda: pdf_file(""), "is scanned"),
    "locked.pdf": ((SAMPLES / "locked.pdf").read_bytes, "is locked"),
    "cut.pdf": (lambda: (SAMPLES / "latex.pdf").read_bytes()[:900], "is damaged"),
    "bomb.pdf": (lambda: b"%PDF stream\n" + zlib.compress(bytes(2**25), 1), "over 32 MiB"),
    "locked.docx": (lambda: OLE_CONTAINER, "is locked"),
    "old.doc": (lambda: OLE_CONTAINER, "Save it as .docx"),
    "old.xls": (lambda: OLE_CONTAINER, "Save it as .xlsx"),
    "cut.epub": (lambda: (SAMPLES / "pandoc.epub").read_bytes()[:900], "is not an EPUB file"),
    "many.rtf": (lambda: rb"{\rtf1 " + b"{a}" * 500_000, "over 500,000 elements"),
    "renamed.docx": (lambda: b"plain words", "is not a Word file"),
    "empty.docx": (lambda: word_file("<p/>"), "has no text"),
    "bomb.docx": (lambda: word_file(" " * 2**25), "over 32 MiB"),
    "deep.docx": (lambda: word_file("<ins>" * 3000 + "</ins>" * 3000), "nested too deeply"),
    "bomb.html.gz": (lambda: gzip.compress(b" " * 2**20) * 33, "over 32 MiB"),
    "misnested.html": (lambda: b"<span><div></span>" * 600 + b"<p>a</p>" * 10**5, "too deeply"),
    "latin.html": (lambda: b"<p>\ncaf\xe9", "line 2 is not utf-8"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_file_is_named_with_the_cause(tmp_path, name):
    make, cause = UNREADABLE[name]
    (tmp_path / name).write_bytes(make())
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read_file_text(Source(str(tmp_path / name), name))
