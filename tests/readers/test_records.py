import csv
import io
import json
import sys
from datetime import date, datetime
from decimal import Decimal
from uuid import UUID

import pyarrow
import pyarrow.parquet
import pytest

from wordkin.errors import InputError
from wordkin.readers.corpus import read_documents, read_parts
from wordkin.readers.sources import Source
from wordkin.recipe import Reading

ROWS = [
    ["id", "title", "body"],
    ["7", "Jams; again", "It sticks, and\ntears."],
    ["9", "Slow", '"Wait" it says.'],
]
EXPECTED = [
    ("7", "Jams; again", ["Jams; again", "It sticks, and", "tears."]),
    ("9", "Slow", ["Slow", '"Wait" it says.']),
]
FIELDS = {"text_fields": ("title", "body"), "id_field": "id"}


def documents(path, **reading):
    parts = read_parts(Source(str(path), path.name), Reading(**reading))
    return [(part.id, part.content.title, part.units) for part in parts]


@pytest.fixture
def read(tmp_path):
    def read(text, name="a.csv", **reading):
        (tmp_path / name).write_bytes(text.encode())
        return documents(tmp_path / name, **reading)

    return read


def saved(rows=ROWS, **dialect):
    csv.writer(file := io.StringIO(), **dialect).writerows(rows)
    return file.getvalue()


AS_SAVED = {
    "plain": saved(),
    "semicolons": "\ufeffsep=;\n" + saved(delimiter=";"),
    "tabs": saved(delimiter="\t"),
    "all quoted": saved(quoting=csv.QUOTE_ALL, lineterminator="\r"),
    "a title above": saved([["Tickets, March", "", ""], [], *ROWS]),
    "empty rows": saved([ROWS[0], [], ROWS[1], ["", "", ""], ROWS[2], [" "]]),
    "other letter case": saved([["ID", " Title", "BODY "], *ROWS[1:]]),
    "joined end to end": saved([*ROWS[:2], ROWS[0], ROWS[2]]),
    "other columns": saved([["", *row[::-1], "x"] for row in ROWS]),
}


@pytest.mark.parametrize("text", AS_SAVED.values(), ids=AS_SAVED)
def test_a_table_as_people_save_it(read, text):
    assert read(text, **FIELDS) == EXPECTED


def test_tsv_without_quoting(read):
    texts = ['"Wait" it says', '"Never closed', "plain", 'a 5" disk']
    table = "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts))
    found = read(table, "a.tsv", id_field="id")
    assert found == [(str(n), None, [text]) for n, text in enumerate(texts)]


def test_a_long_cell(read):
    assert read(saved([["text"], ["a " * 100_000 + "b"]])) == [
        ("a.csv", None, ["a " * 100_000 + "b"])
    ]


@pytest.mark.parametrize(
    ("text", "reading", "message"),
    [
        (saved(), {}, "no column 'text'. Its columns are 'id', 'title', 'body'.*--text-field"),
        ("Report\n" + saved(delimiter=";"), {}, "Its columns are 'id', 'title', 'body'"),
        (saved(), {"text_fields": ("title", "bdoy")}, "no column 'bdoy'. Its columns are"),
        (saved(), {**FIELDS, "title_field": "name"}, "no column 'name'"),
        (saved() + "3,a,b,c\n", FIELDS, "line 5 has 4 cells where its header has 3"),
        (saved() + '3,a,"b\n4,c,d\n', FIELDS, "line 5 is not valid CSV"),
        (saved() + ",a,b\n", FIELDS, "line 5 needs .*--id-field"),
        ("text,text\na,b\n", {}, "2 columns named 'text'"),
    ],
    ids=range(8),
)
def test_a_table_that_cannot_be_read_says_why(read, text, reading, message):
    with pytest.raises(InputError, match=f"a.csv.*{message}"):
        read(text, **reading)


def test_parquet(tmp_path, monkeypatch):
    rows = [{"id": int(n), "title": a, "body": {"text": b}} for n, a, b in ROWS[1:]]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), path := tmp_path / "a.parquet")
    assert documents(path, text_fields=("title", "body.text"), id_field="id") == EXPECTED
    with pytest.raises(InputError, match=r"Its columns are 'id', 'title', 'body.text'"):
        documents(path)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match=r"a.parquet is damaged"):
        documents(path)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(InputError, match=r"a.parquet .*pip install .*\[parquet\]"):
        documents(path)


def test_both_forms_of_wikiextractor_agree(read):
    articles = [
        ("7", "Q&amp;A", "Ask &lt;a href=&quot;x&quot;&gt;us&lt;/a&gt;.\nNow."),
        ("8", "To", ""),
    ]
    tagged = "".join(
        f'<doc id="{id}" url="?curid={id}" title="{title}">\n{title}\n\n{text}\n\n</doc>\n'
        for id, title, text in articles
    )
    lines = "".join(json.dumps({"id": n, "title": a, "text": b}) + "\n" for n, a, b in articles)
    for text in (tagged, lines):
        assert read(text, "wiki_00", format="wikiextractor") == [
            ("7", "Q&A", ["Q&A", "Ask us.", "Now."])
        ]
    with pytest.raises(InputError, match="line 1 starts an article that has no </doc>"):
        read(tagged.replace("</doc>", "", 1), "wiki_00", format="wikiextractor")


def whole(name, content, **reading):
    content = content.encode() if isinstance(content, str) else content
    return dict(read_documents(Source(name, name, content=content), Reading(**reading)))


def test_stray_quotation_marks_join_no_rows_of_a_tsv(read):
    texts = ['"He said hello', "second row", 'third ends with 5"', "fourth"]
    table = "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts))
    assert read(table, "a.tsv", id_field="id") == [(str(n), None, [t]) for n, t in enumerate(texts)]
    code = "def f():\n\treturn 1"  # properly quoted, and with a tab on each line
    found = whole("a.tsv", saved([["id", "text"], ["1", code]], delimiter="\t"))
    assert found["a.tsv"].text == code
    found = whole("a.tsv", saved([["id", "text", "team"], ["1", "a\nb", "x"]], delimiter="\t"))
    assert found["a.tsv"].text == "a\nb"
    with pytest.raises(InputError, match="line 2 opens a quotation mark that closes 2 lines below"):
        read(table.replace("text", "text\tnote"), "a.tsv")


OBJECTS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
AS_JSON = {
    "one line": json.dumps(OBJECTS),
    "indented": "\ufeff\n" + json.dumps(OBJECTS, indent=2).replace("\n", "\r\n"),
    "lines": "\n".join(map(json.dumps, OBJECTS)),
    "indented objects": "\n".join(json.dumps(record, indent=1) for record in OBJECTS),
    "pages joined": "\n".join(json.dumps([record]) for record in OBJECTS),
    "in an envelope": json.dumps({"count": 2, "tickets": OBJECTS, "users": [{"id": 1}]}, indent=1),
}


@pytest.mark.parametrize("text", AS_JSON.values(), ids=AS_JSON)
def test_json_as_programs_export_it(read, text):
    assert read(text, "a.json", **FIELDS) == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[\n{"text": "a"},\n{"text": "b"}\n', "line 4 is not valid JSON"),
        ('[\n{"text": "a"},\n{"text": b}]', "line 3 is not valid JSON"),
        ('[{"text": "a"}, "b"]', "record 2 is not a JSON object"),
        ('[{"text": "a"}, {"body": "b"}]', "record 2 has no field 'text'"),
    ],
)
def test_a_broken_array_says_where(read, text, message):
    with pytest.raises(InputError, match=f"a.json, {message}"):
        read(text, "a.json")


def test_fields_of_html_and_markdown():
    record = {
        "subject": "1 < 2 <b>",
        "body": "<h2 id=fix>Fix</h2><p>Oil&nbsp;<b>it</b><script>x()</script><pre>a\nb</pre>",
        "replies": ["See [this](http://x.example/y).", "*Done*"],
    }
    reading = {"text_fields": ["subject"], "html_fields": ["body"], "markdown_fields": ["replies"]}
    document = whole("a.jsonl", json.dumps(record), **reading)["a.jsonl"]
    assert [(b.kind, document.text[b.start : b.end].split()) for b in document.blocks] == [
        ("prose", ["1", "<", "2", "<b>"]),
        ("heading", ["Fix"]),
        ("prose", ["Oil", "it"]),
        ("code", ["a", "b"]),
        ("prose", ["See", "this."]),
        ("prose", ["Done"]),
    ]
    assert document.blocks[2][3:] == (("Fix",), "fix") and document.metadata == {}


def test_a_records_other_fields_are_its_metadata():
    line = '{"id": 1, "title": "T", "body": {"text": "a", "lang": "en"}, "n": NaN, "tags": ["x"], '
    line += '"metadata": {"team": 2}, "odd": "\\ud800"}'
    found = whole("a.jsonl", line, text_fields=["body.text"], id_field="id")
    assert found["1"].metadata == {"body": {"lang": "en"}, "tags": ["x"], "team": 2, "odd": "?"}
    table = "Text;team;zip;price;note;;id\na;2;01234;1,5;;x;7\n"
    assert whole("a.csv", table)["a.csv"].metadata == {
        "team": 2,
        "zip": "01234",
        "price": 1.5,
        "id": 7,
    }


def parquet(**columns):
    pyarrow.parquet.write_table(pyarrow.table(columns), file := io.BytesIO())
    return file.getvalue()


KEY = UUID("12345678-9abc-def0-1234-56789abcdeff")


@pytest.mark.parametrize(
    ("ids", "expected"),
    [
        (pyarrow.array([KEY.bytes], pyarrow.uuid()), str(KEY)),
        (pyarrow.array([KEY.bytes], pyarrow.binary(16)), str(KEY)),
        (pyarrow.array([Decimal(10**37 + 1)], pyarrow.decimal128(38, 0)), str(10**37 + 1)),
        (pyarrow.array([Decimal(12)], pyarrow.decimal128(20, 10)), "12"),
        (pyarrow.array([Decimal("12.50")]), "12.50"),
        (pyarrow.array([b"T-1"]), "T-1"),
    ],
)
def test_parquet_ids(ids, expected):
    assert list(whole("a.parquet", parquet(id=ids, text=["a"]), id_field="id")) == [expected]


def test_parquet_metadata_is_json():
    content = parquet(
        text=["a"],
        day=[date(2024, 1, 2)],
        at=[datetime.fromisoformat("2024-01-02T03:04:05")],
        price=[Decimal("1.50")],
        tags=[["x"]],
        by=[{"name": "Ann"}],
        photo=[b"\xff\xd8"],
        embedding=[[0.5, 0.25]],
    )
    assert whole("a.parquet", content)["a.parquet"].metadata == {
        "day": "2024-01-02",
        "at": "2024-01-02T03:04:05",
        "price": 1.5,
        "tags": ["x"],
        "by": {"name": "Ann"},
    }
