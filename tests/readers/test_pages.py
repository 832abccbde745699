import gzip
import io
import re
import zipfile
import zlib
from collections import Counter
from pathlib import Path

import pypdfium2 as pdfium
import pytest
from PIL import Image

from wordkin.errors import InputError
from wordkin.readers.pages.converting import Fetched, convert
from wordkin.readers.sources import Source
from wordkin.readers.texts import read_file_text
from wordkin.recipe import Reading

SAMPLES = Path(__file__).parent / "samples"
TITLE, *PARAGRAPHS = (SAMPLES / "estuary.txt").read_text("utf-8").strip().split("\n\n")
NOTE = "Egrets have joined them lately."


def page(format, content):
    content = content.encode() if isinstance(content, str) else content
    return convert(Fetched("a", format, content), Reading())


def blocks(format, content):
    return page(format, content).text.split("\n\n")


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<style>p{}</style><script>x</script><p>caf&eacute; <b>op</b>en\n now", ["café open now"]),
        ("<nav>x</nav>a<ul><li>b<li>c</ul>d<!-- x -->e", ["a", "b", "c", "de"]),
        ("<table><tr><td>a<td>b</table><p>c<br>d<pre>e\n  f</pre>", ["a\tb", "c\nd", "e\n  f"]),
        ("<div>x</div><main><header>a</header>b</main><p>x", ["a", "b"]),
        ("<header>x</header><p>a<footer>x</footer>", ["a"]),
        ("<header><h1>a</h1></header>b", ["a", "b"]),
        ('<div class="navheader">x</div><div role="navigation">x</div>a', ["a"]),
        ('<div id="menu"><a href="/">x</a></div><div id="menu">fish pie</div>', ["fish pie"]),
        ('<p hidden>x<p style="display: none">x<pre hidden>x</pre><p>a\nb', ["a b"]),
        ('a<sup><a href="#n">1</a></sup> 1<sup>st</sup><a href="#n">¶</a>', ["a 1st"]),
        ('<?xml version="1.0" encoding="latin-1"?><html><body>é</body></html><p>b', ["é", "b"]),
        ("<font>" * 400 + "a", ["a"]),
        ("", [""]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_html_is_what_its_reader_sees(markup, expected):
    assert blocks("html", markup) == expected


MARKDOWN = """---
title: "Tides: a guide"
layout: post
---
# High *water*

See the [tide
table](https://example.org/tables "hover"), [the moon][moon] and `a_b`.[^1] ![chart](c.png)

| spring | neap |
| --- | --- |

```python
wait()
```

[moon]: ../astronomy/luna.md
[^1]: Twice <b class="loud">daily</b>.
"""
RST = """
High *water*
============

.. contents::
.. _label:
.. a comment

See the `tide table <https://example.org/tables>`_, :func:`~wait` and :ref:`the
moon <luna>`.\\ [1]_

.. toctree::

   hidden/page

.. include:: secret.txt

.. function:: wait(hours)
   :noindex:

   Blocks until **slack**.

.. code-block:: python
   :linenos:

   wait(**hours)

.. [1] Twice daily.
"""


def test_markdown_loses_its_markup_and_targets():
    assert page("markdown", MARKDOWN).title == "Tides: a guide"
    assert blocks("markdown", MARKDOWN) == [
        *("High water", "See the tide table, the moon and a_b.", "spring\tneap", "wait()"),
        "Twice daily.",
    ]


def test_a_tag_that_markdown_only_mentions_is_text():
    assert blocks("markdown", "A <script> <i>tag</i><br>\n\nruns") == ["A <script> tag", "runs"]


def test_rst_loses_its_markup_and_keeps_what_sphinx_would_show(tmp_path, monkeypatch):
    (tmp_path / "secret.txt").write_text("included")
    monkeypatch.chdir(tmp_path)
    assert page("rst", RST).title == "High water"
    assert blocks("rst", RST) == [
        *("High water", "See the tide table, wait and the moon.", "wait(hours)"),
        *("Blocks until slack.", "wait(**hours)", "Twice daily."),
    ]


def test_markdown_as_one_text_keeps_its_offsets(tmp_path):
    (tmp_path / "a.md").write_text(MARKDOWN)
    found = read_file_text(Source(str(tmp_path / "a.md"), "a.md"))
    assert found.text == MARKDOWN
    assert all(shown in (own, " ") for own, shown in zip(found.text, found.prose, strict=True))
    assert " ".join(re.findall(r"\w+", found.prose)) == (
        "High water See the tide table the moon and a_b chart spring neap python wait Twice daily"
    )


@pytest.mark.parametrize("name", ["latex.pdf", "writer.docx"])
def test_real_files_give_the_plain_paragraphs(name):
    found = page(name.partition(".")[2], (SAMPLES / name).read_bytes())
    assert found.title == TITLE
    assert [block for block in found.text.split("\n\n") if block != NOTE] == [TITLE, *PARAGRAPHS]
    assert NOTE in found.text


def test_a_pdf_with_no_mark_between_paragraphs_gives_the_plain_words():
    text = page("pdf", (SAMPLES / "writer.pdf").read_bytes()).text
    assert Counter(text.split()) == Counter(" ".join([TITLE, *PARAGRAPHS, NOTE]).split())
    assert all(paragraph in text for paragraph in PARAGRAPHS)


def scan():
    Image.new("L", (60, 80), 200).save(file := io.BytesIO(), "PDF")
    return file.getvalue()


def test_scanned_pages_among_others_are_told_of():
    with pdfium.PdfDocument(SAMPLES / "latex.pdf") as pdf, pdfium.PdfDocument(scan()) as scanned:
        pdf.import_pages(scanned)
        pdf.save(file := io.BytesIO())
    assert "1 of 5 pages scanned" in page("pdf", file.getvalue()).warnings[0]


def word_file(body):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        xml = f'<document xmlns="{namespace}"><body>{body}</body></document>'
        archive.writestr("word/document.xml", xml)
    return file.getvalue()


def test_tracked_changes_are_read_as_accepted():
    changes = "<del><r><delText>x</delText></r></del><ins><r><t>b</t><br/><t>c</t></r></ins>"
    assert blocks("docx", word_file(f"<p><r><t>a</t><tab/></r>{changes}</p>")) == ["a b\nc"]


UNREADABLE = {
    "scan.pdf": (scan, "is scanned"),
    "locked.pdf": ((SAMPLES / "locked.pdf").read_bytes, "is locked"),
    "cut.pdf": (lambda: (SAMPLES / "latex.pdf").read_bytes()[:900], "is damaged"),
    "bomb.pdf": (lambda: b"%PDF stream\n" + zlib.compress(bytes(2**25), 1), "over 32 MiB"),
    "locked.docx": (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "is locked"),
    "renamed.docx": (lambda: b"plain words", "is not a Word file"),
    "empty.docx": (lambda: word_file("<p/>"), "has no text"),
    "bomb.docx": (lambda: word_file(" " * 2**25), "over 32 MiB"),
    "deep.docx": (lambda: word_file("<ins>" * 3000 + "</ins>" * 3000), "nested too deeply"),
    "bomb.html.gz": (lambda: gzip.compress(b" " * 2**20) * 33, "over 32 MiB"),
    "latin.html": (lambda: b"<p>\ncaf\xe9", "line 2 is not utf-8"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_file_is_named_with_the_cause(tmp_path, name):
    make, cause = UNREADABLE[name]
    (tmp_path / name).write_bytes(make())
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read_file_text(Source(str(tmp_path / name), name))
