import csv
import io
import json
import sys
from itertools import groupby

import pyarrow
import pyarrow.parquet
import pytest

from wordkin.errors import InputError
from wordkin.readers.sources import Source
from wordkin.readers.units import read_units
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
    units = read_units(Source(str(path), path.name), Reading(**reading))
    grouped = groupby(units, lambda unit: (unit.document_id, unit.title))
    return [(*key, [unit.text for unit in group]) for key, group in grouped]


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
    assert read(saved([["text"], ["a " * 100_000 + "b"]])) == [(None, None, ["a " * 100_000 + "b"])]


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
