"""Small files of each format, and what is read from them."""

import io
import zipfile
from pathlib import Path

from wordkin.readers.pages.converting import read_document

SAMPLES = Path(__file__).parent / "samples"
_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_WORD = 'xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def page(suffix, content):
    return read_document(f"a.{suffix}", content.encode() if isinstance(content, str) else content)


def blocks(suffix, content):
    document = page(suffix, content)
    return [document.text[block.start : block.end] for block in document.blocks]


def outline(document):
    """Each block's kind, headings, anchor and text."""
    return [(b.kind, b.headings, b.anchor, document.text[b.start : b.end]) for b in document.blocks]


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def edited(sample, part, old, new):
    """A sample with one replacement in one of its parts."""
    with zipfile.ZipFile(SAMPLES / sample) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert old.encode() in parts[part]
    return zipped(parts | {part: parts[part].replace(old.encode(), new.encode(), 1)})


def word_file(body, **parts):
    """A part's keyword is its relationship's type and id, and its value is its name and content."""
    links = "".join(
        f'<Relationship Id="{kind}" Type="{_OFFICE}/{kind}" Target="{name}"/>'
        for kind, (name, _) in parts.items()
    )
    return zipped(
        {
            "word/document.xml": f"<document {_WORD}><body>{body}</body></document>",
            "word/_rels/document.xml.rels": f"<Relationships>{links}</Relationships>",
            **{f"word/{name}": content for name, content in parts.values()},
        }
    )


def shown(x, y, text, size=11):
    return f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET\n"


def pdf_file(*pages, field=None):
    """Letter-sized pages with these drawing commands. `field` is typed into a form on the first."""
    widget = f"/Subtype/Widget/FT/Tx/T(a)/V({field})/Rect[150 690 400 712]" if field else ""
    kids = " ".join(f"{4 + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{'/AcroForm<</Fields[3 0 R]>>' if field else ''}>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 612 792]"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
        f"<<{widget}>>",
    ]
    for at, drawn in enumerate(pages):
        annotations = "/Annots[3 0 R]" if field and not at else ""
        objects.append(f"<</Type/Page/Parent 2 0 R/Contents {5 + 2 * at} 0 R{annotations}>>")
        objects.append(f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream")
    body = "".join(f"{number} 0 obj\n{own}\nendobj\n" for number, own in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()
