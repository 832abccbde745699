import pytest

from tests.readers.files import SAMPLES, blocks, page, word_file

STYLES = """<styles><style styleId="Secret"><rPr><vanish/></rPr></style>
<style styleId="Heir"><basedOn val="Secret"/></style></styles>"""
BOX = "<txbxContent><p><r><t>b</t></r></p></txbxContent>"


def run(text, properties=""):
    return f"<r><rPr>{properties}</rPr><t>{text}</t></r>"


def field(kind):
    return f'<r><fldChar fldCharType="{kind}"/></r>'


RAISED = '<vertAlign val="superscript"/>'
PARAGRAPHS = {
    "hidden": (run("a") + run("x", "<vanish/>") + run("b", '<vanish val="0"/>'), ["ab"]),
    "hidden by style": (run("a") + run("x", '<rStyle val="Heir"/>'), ["a"]),
    "hidden paragraph": ('<pPr><pStyle val="Heir"/></pPr>' + run("x"), []),
    "hidden mark alone": ("<pPr><rPr><vanish/></rPr></pPr>" + run("a"), ["a"]),
    "one point": (run("a") + run("x", '<sz val="2"/>'), ["a"]),
    "changes": (f"<del><r><delText>x</delText></r></del><ins>{run('a')}</ins>", ["a"]),
    "moved": (f"<moveFrom>{run('x')}</moveFrom><moveTo>{run('a')}</moveTo>", ["a"]),
    "simple field": (f'<fldSimple instr="CITATION x">{run("a")}</fldSimple>', ["a"]),
    "field": (
        f"{field('begin')}<r><instrText>REF x</instrText></r>{field('separate')}{run('a')}",
        ["a"],
    ),
    "breaks": ('<r><t>a</t><br type="column"/><t>b</t><tab/><t>c</t></r>', ["a\nb c"]),
    "ruby": (f"<r><ruby><rt>{run('x')}</rt><rubyBase>{run('東')}</rubyBase></ruby></r>", ["東"]),
    "direction": (f"<dir>{run('a')}<bdo>{run('b')}</bdo></dir>", ["ab"]),
    "equation": (
        f"{run('so')}<oMath><f><num>{run('a')}</num><den>{run('b')}</den></f></oMath>{run('is')}",
        ["so a/b is"],
    ),
    "raised": (run("reed") + run(4, RAISED) + run(" 10") + run(6, RAISED), ["reed 10^6"]),
    "text box": (
        f"{run('a')}<r><AlternateContent><Choice>{BOX}</Choice><Fallback>{BOX}</Fallback>"
        "</AlternateContent></r>",
        ["a", "b"],
    ),
}


@pytest.mark.parametrize("name", PARAGRAPHS)
def test_a_paragraph_is_read_as_it_prints(name):
    content, expected = PARAGRAPHS[name]
    assert blocks("docx", word_file(f"<p>{content}</p>", styles=("s.xml", STYLES))) == expected


@pytest.mark.parametrize(
    "part",
    [
        ("a.html", "<p>heron"),
        ("a.rtf", r"{\rtf1 heron}"),
        ("a.docx", word_file(f"<p>{run('heron')}</p>")),
    ],
    ids=lambda part: part[0],
)
def test_an_embedded_document_is_read_in_its_place(part):
    body = f'<p>{run("a")}</p><altChunk id="aFChunk"/><p>{run("b")}</p>'
    assert blocks("docx", word_file(body, aFChunk=part)) == ["a", "heron", "b"]


def test_what_is_left_out_is_told():
    body = f"<p>{run('a')}<r><object><OLEObject/></object></r></p>"
    found = page("docx", word_file(body, comments=("c.xml", "<c><comment/><comment/></c>")))
    assert found.warnings == (
        "has a chart or embedded object, which was left out.",
        "has 2 comments, which were left out.",
    )


def test_writers_file_gives_the_plain_paragraphs_and_then_the_note():
    plain = (SAMPLES / "estuary.txt").read_text("utf-8")
    found = page("docx", (SAMPLES / "writer.docx").read_bytes())
    assert found.title == plain.partition("\n")[0]
    assert found.text == f"{plain}\nEgrets have joined them lately."
