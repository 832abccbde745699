import pytest

from tests.readers.files import blocks, outline, page
from wordkin.readers.pages.converting import read_document
from wordkin.readers.pages.nesting import flattened
from wordkin.recipe import Reading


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
        ("", []),
        ("<title>t</title><article>a</article><body>b", ["a", "b"]),
        ("<template><main>x</main></template><noscript><main>x</main></noscript>a", ["a"]),
        ('<div role="tabpanel">a</div><div role="tabpanel" hidden>b</div>', ["a", "b"]),
        ('<p aria-controls="z">a<div id="z" style="display:none">b</div>', ["a", "b"]),
        ("<h2><button>Why?</button></h2><button>x</button>a", ["Why?", "a"]),
        ("<ruby>東<rt>x</rt></ruby>京 reed<sup>4</sup> 10<sup>6</sup>", ["東京 reed 10^6"]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_html_is_what_its_reader_sees(markup, expected):
    assert blocks("html", markup) == expected


def test_a_block_knows_its_kind_headings_and_anchor():
    document = page(
        "html",
        """<title>Knots</title><meta name=Description content="How to tie">
        <meta name=keywords content="rope, line"><h1 id=top>Ropes</h1>
        <section id=bends><h2>Bends</h2><dl><dt id=sheet>Sheet<dt>Becket<dd>Joins two.</dl>
        <pre>tie(\n  a)</pre></section><h2><a name=loops></a>Loops</h2><table><tr><td>a<td>b""",
    )
    assert document.title == "Knots"
    assert document.metadata == {"description": "How to tie", "keywords": ["rope", "line"]}
    assert [block for block in outline(document) if block[0] != "heading"] == [
        ("prose", ("Ropes", "Bends", "Sheet, Becket"), "sheet", "Joins two."),
        ("code", ("Ropes", "Bends"), "bends", "tie(\n  a)"),
        ("table", ("Ropes", "Loops"), "loops", "a\tb"),
    ]


@pytest.mark.parametrize("users", ["utf-8", "koi8-r"])
@pytest.mark.parametrize(
    ("head", "encoding"),
    [
        ("<meta charset=iso-8859-1>", "cp1252"),  # as browsers take that name
        ('<meta http-equiv=Content-Type content="text/html; charset=windows-1252">', "cp1252"),
        (f"<script>{' ' * 5000}</script><meta charset=windows-1252>", "cp1252"),
        ("<meta charset=utf-8>", "utf-8"),
        ("", "utf-16"),
    ],
    ids=lambda value: value[:25],
)
def test_a_pages_own_encoding_holds(head, encoding, users):
    content = f"{head}<p>crêpe €5".encode(encoding)
    assert read_document("a.html", content, Reading(encoding=users)).text == "crêpe €5"


def test_deep_nesting_is_flattened_before_the_parser_meets_it():
    markup = '<div class="header">' * 900 + "<h2>a</h2><p>b <i>c</i></p>" * 200 + "</div>" * 900
    flat = flattened(f"{markup}<div>d</div>", {"div"})
    assert flat.count("<div") == flat.count("</div>") < 512 and flat.endswith("<div>d</div>")
    assert outline(page("html", markup))[-1] == ("prose", ("a",), None, "b c")


def test_a_long_sloppy_page_is_not_taken_for_a_deep_one():
    markup = "<div><span>a<br></div><li>b<svg><path/></svg><script>i<j>k</script><!-- <b> -->" * 600
    assert flattened(markup, {"div"}) == markup
