import json
import unicodedata

import pytest

import wordkin
from wordkin.errors import InputError
from wordkin.readers import corpus
from wordkin.readers.corpus import read_documents, read_parts
from wordkin.readers.sources import Source
from wordkin.recipe import Reading

TEXT = "The café isn't open.\nThe Wi-Fi is off.\n\nA café is open.\n"


@pytest.fixture
def units(tmp_path):
    def units(text, suffix=".txt", **reading):
        path = tmp_path / f"corpus{suffix}"
        path.write_bytes(text.encode())
        reading = Reading(**{"unit": "line", "document": "block"} | reading)
        return list(read_parts(Source(str(path), path.name), reading))

    return units


def documents(units):
    grouped = []
    for part in units:
        grouped.append((grouped.pop() if part.continues else []) + part.units)
    return grouped


def lines(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


@pytest.mark.parametrize(
    ("reading", "expected"),
    [
        ({}, [["a", "b"], ["c"]]),
        ({"unit": "paragraph"}, [["a b"], ["c"]]),
        ({"document": "file"}, [["a", "b", "c"]]),
        ({"document": "line"}, [["a"], ["b"], ["c"]]),
    ],
)
def test_units_and_documents(units, reading, expected):
    assert documents(units("\n a \nb\n \u00a0\n\nc", **reading)) == expected


AS_SAVED = {
    "mark and CRLF": "\ufeff" + TEXT.replace("\n", "\r\n"),
    "NFD": unicodedata.normalize("NFD", TEXT),
    "no-break spaces": TEXT.replace(" ", "\u00a0"),
    "no last newline": TEXT.rstrip(),
    "word processor": TEXT.replace("'", "’").replace("-", "\u2011"),
    "terminal colours": TEXT.replace("open", "\x1b[1;32mopen\x1b[0m"),
}


def counted(space):
    files = space.stored.manifest.parts
    return space.stored.vocabulary.words, files["vocabulary"], files["window_counts"]


@pytest.mark.parametrize("text", AS_SAVED.values(), ids=AS_SAVED)
def test_text_as_people_save_it_gives_the_clean_counts(build_text, text):
    clean, saved = (counted(build_text(t, dim="none")) for t in (TEXT, text))
    assert clean[0] == ["café", "is", "open", "the", "a", "isn't", "off", "wi-fi"]
    assert saved == clean


def test_a_folder_with_clutter_gives_the_clean_counts(build_text, tmp_path):
    folder = tmp_path / "notes"
    folder.mkdir()
    for number, block in enumerate(TEXT.split("\n\n")):
        (folder / f"{number}.txt").write_text(block, encoding="utf-8")
    (folder / "empty.txt").touch()
    (folder / ".DS_Store").write_bytes(b"\0\0\0\1Bud1")
    (folder / "photo.jpg").write_bytes(b"\xff\xd8\xff")
    built = wordkin.build(folder, "notes", tmp_path / "models", min_count=1, dim="none")
    assert counted(built) == counted(build_text(TEXT, dim="none"))


def test_json_fields_nested_listed_null_or_absent(units):
    text = lines(
        {"title": "a", "body": {"text": "b\r\nc"}},
        {"title": None, "body": {"text": ["d", "e\0f"]}},
        {"title": 1984},
    )
    found = units(f"\ufeff{text}\n \n", ".jsonl", text_fields=("title", "body.text"))
    assert documents(found) == [["a", "b", "c"], ["d", "e f"], ["1984"]]


def test_a_raw_tab_in_a_json_text(units):
    assert documents(units('{"text": "a\tb"}', ".jsonl")) == [["a\tb"]]


@pytest.mark.parametrize("document", ["block", "line"])
def test_ids_stay_with_their_records(units, document):
    text = lines(*({"id": name, "text": "a\nb"} for name in (7, 8.0, "No.\u00a09")))
    found = units(text, ".jsonl", id_field="id", document=document)
    assert [part.id for part in found] == ["7", "8", "No.\u00a09"]
    assert documents(found) == [["a", "b"]] * 3


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"id": 2, "text": "cut', "is not valid JSON"),
        ("plain words", "is not valid JSON.*--format text"),
        ('{"a":' * 100_000, "is not valid JSON"),
        ('[{"id": 2, "text": "a"}]', "is not a JSON object"),
        ('{"id": 2, "body": "a"}', "has no field 'text'.*'body'.*--text-field"),
        ('{"id": 2, "text": {"en": "a"}}', "has an object where text should be"),
        *((f'{{"id": {bad}, "text": "a"}}', "needs .*--id-field") for bad in ("null", '""', "2.5")),
        ('{"id": "a\\u0000", "text": "a"}', "needs .*--id-field"),
    ],
    ids=lambda value: value[:24],
)
def test_a_broken_json_line_is_named(units, line, message):
    with pytest.raises(InputError, match=f"corpus.jsonl, line 2 {message}"):
        units(lines({"id": 1, "text": "a"}) + line, ".jsonl", id_field="id")


def whole(name, text, **reading):
    return list(read_documents(Source(name, name, content=text.encode()), Reading(**reading)))


@pytest.mark.parametrize("document", ["file", "record", "block", "line"])
@pytest.mark.parametrize("unit", ["line", "paragraph"])
@pytest.mark.parametrize("longest", [1, 7, 20])
def test_a_file_read_in_stretches_gives_what_it_does_whole(
    units, monkeypatch, document, unit, longest
):
    text, reading = "one\ntwo\n\nthree\nfour\nfive\n\n\nsix\n", {"document": document, "unit": unit}
    expected = documents(units(text, **reading)), whole("a.txt", text, **reading)
    monkeypatch.setattr(corpus, "LONGEST_DOCUMENT", longest)
    assert (documents(units(text, **reading)), whole("a.txt", text, **reading)) == expected


def test_a_corpus_without_empty_lines_is_never_held_whole(units, monkeypatch):
    monkeypatch.setattr(corpus, "LONGEST_DOCUMENT", 100)
    parts = units("a line of text\n" * 70)
    assert [len(part.units) for part in parts] == [7] * 10
    assert [part.id for part in parts] == [None] * 9 + ["corpus.txt"]


def test_each_unit_has_its_blocks_kind(units):
    (part,) = units(
        "# Tide\n\nIt\nturns.\n\n    a\n    b\n\n|x|y|\n|-|-|\n", ".md", document="auto"
    )
    assert part.units == ["Tide", "It turns.", "a", "b", "x", "y"]
    assert list(part.kinds) == [1, 0, 2, 2, 3, 3]
