"""Builds from people's folders, and the documents that they keep."""

import csv
import json
import shutil
import textwrap
from pathlib import Path

import pytest

import wordkin
from wordkin.collection.collection import collection_of
from wordkin.errors import InputError
from wordkin.pipeline.runtime.progress import Progress
from wordkin.readers.pages.limits import LARGEST_RST

TESTS = Path(__file__).parents[2]
SAMPLES = TESTS / "readers/samples"
PLAIN = (SAMPLES / "estuary.txt").read_text("utf-8")
TITLE, *PARAGRAPHS = PLAIN.strip().split("\n\n")
WRAPPED = "\n\n".join(textwrap.fill(text, 60) for text in [TITLE, *PARAGRAPHS])


class Notes(Progress):
    def show_note(self, message):
        self.warnings.append(message)


@pytest.fixture
def folder(tmp_path):
    def folder(files, name="docs"):
        for file, content in files.items():
            (path := tmp_path / name / file).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return folder


@pytest.fixture
def build(tmp_path):
    def build(corpus, **options):
        options = {"min_count": 1, "dim": "none", "weighting": "count", "workers": 1, **options}
        return wordkin.build(corpus, "m", tmp_path / "models", **options)

    return build


def counts(space):
    vocabulary = space.stored.vocabulary
    return dict(zip(vocabulary.words, vocabulary.counts.tolist(), strict=True))


def kept(space):
    with collection_of(space).snapshot() as snapshot:
        return [(id, one.title, one.text) for _, id, one in snapshot.stored.documents()]


def test_the_same_text_in_any_format_gives_the_same_counts(folder, build):
    files = {
        "wrapped.txt": WRAPPED,
        "a.md": f"# {WRAPPED}".replace("Otters", "[**Otters**](otters.md)"),
        "a.rst": WRAPPED.replace(TITLE, f"{TITLE}\n{'=' * 30}").replace("Otters", "*Otters*"),
        "a.html": "<nav>Home</nav><h1>" + WRAPPED.replace("-\n", "-").replace("\n\n", "<p>"),
        "a.jsonl": json.dumps({"text": PLAIN}),
        "a.csv": f'id,text\n1,"{PLAIN}"\n',
    }
    plain = build(folder({f"{n}.txt": PLAIN for n in range(len(files))}, "plain"))
    mixed = build(folder(files))
    assert counts(mixed) == counts(plain) and counts(plain)["otters"] == len(files)
    for part in ("vocabulary", "window_counts"):
        assert mixed.manifest.parts[part] == plain.manifest.parts[part]
    assert mixed.manifest.corpus.documents == len(files)


def test_stray_files_are_named_and_passed_over(folder, build, tmp_path):
    strays = {
        "prices.csv": "item,price\ntea,3\n",
        "late.csv": "text\n" + "leaked\n" * 300 + "one,too many\n",
        "locked.pdf": (SAMPLES / "locked.pdf").read_bytes(),
        "old.html": b"caf\xe9",
        "app.html": "<script>go()</script>",
        "cut.docx": "PK",
        "cut.parquet": "PAR1",
        "essay.odt": "PK",
    }
    notes = Notes()
    space = build(
        folder({"a.txt": "the tide", "huge.rst": "turns".ljust(LARGEST_RST + 1), **strays}),
        progress=notes,
        allow_unread=True,
    )
    assert counts(space) == {"the": 1, "tide": 1, "turns": 1}
    report = "\n".join(notes.warnings)
    assert [name for name in [*strays, "huge.rst"] if name not in report] == []
    assert str(tmp_path) not in report
    with pytest.raises(InputError, match=r"No file could be read.*app.html has no text"):
        build(folder(strays, "only strays"))
    with pytest.raises(InputError, match=r"locked.pdf is locked"):
        build([tmp_path / "docs/a.txt", tmp_path / "docs/locked.pdf"])


def test_nothing_is_published_if_much_of_the_input_fails(folder, build, tmp_path):
    docs = folder({f"{n}.html": "<p>high tide" for n in range(8)} | {"package.json": "{}"})
    first = build(docs).label
    folder({f"{n}.html": b"\xff" for n in range(2)})
    assert (second := build(docs).label) != first
    (docs / "2.html").unlink()
    (docs / "2.html").symlink_to("unmounted.html")
    with pytest.raises(InputError, match=r"3 of 8 files could not be read.*--allow-unread"):
        build(docs)
    assert wordkin.load("m", tmp_path / "models").label == second
    assert counts(build(docs, allow_unread=True))["tide"] == 5


def test_a_rebuild_that_loses_its_one_large_file_is_not_published(folder, build):
    docs = folder({"a.txt": "neap tide", "b.txt": "", "tickets.csv": "text\n" + "it jams\n" * 9})
    build(docs)
    folder({"tickets.csv": "body\n" + "it jams\n" * 9})
    with pytest.raises(InputError, match=r"Only 2 tokens .* has 20, and tickets.csv has no column"):
        build(docs)
    (docs / "tickets.csv").unlink()
    assert counts(build(docs)) == {"neap": 1, "tide": 1}


def test_a_folder_its_files_and_its_archive_give_one_model(folder, build):
    files = {"a.txt": WRAPPED, "b.md": "# Tide\n\nhigh", "c.json": '[{"text": "a"}, {"text": "b"}]'}
    docs = folder(files)
    forms = [docs, sorted(docs.iterdir()), docs / "*", [docs, docs / "a.txt"]]
    forms += [shutil.make_archive(docs, kind, docs) for kind in ("zip", "gztar")]
    first, *others = (build(form).manifest for form in forms)
    assert first.corpus.documents == 4
    assert all((other.corpus, other.parts) == (first.corpus, first.parts) for other in others)


def test_a_bad_byte_stops_a_build_or_is_replaced_and_reported(folder, build):
    docs = folder({"a.txt": "café\n".encode() + b"\xff hot tea", "b.html": b"<p>\xff \xff tea"})
    with pytest.raises(InputError, match=r"a.txt, line 2 is not utf-8"):
        build(docs)
    space = build(docs, encoding_errors="replace")
    assert counts(space) == {"tea": 2, "café": 1, "hot": 1}
    assert "Replaced 3 undecodable characters, in b.html (2), a.txt (1)." in space.manifest.warnings


def test_a_format_for_files_without_a_suffix(folder, build):
    article = '<doc id="7" url="u" title="Heron">\nHeron\n\nIt wades.\n</doc>\n'
    docs = folder({"AA/wiki_00": article, "README.md": "no", "LICENSE": "no"})
    space = build(docs, format="wikiextractor", keep_documents=True)
    assert kept(space) == [("7", "Heron", "Heron\n\nIt wades.")]


def test_processes_read_what_one_worker_does(folder, build):
    filler = f"<!--{' ' * 2**20}-->"
    docs = folder({"bad.pdf": "x", **{f"{n}.html": filler + p for n, p in enumerate(PARAGRAPHS)}})
    one, two = (build(docs, workers=workers, keep_documents=True) for workers in (1, 2))
    assert [text for _, _, text in kept(two)] == PARAGRAPHS
    assert (two.manifest.parts, two.manifest.warnings) == (
        one.manifest.parts,
        one.manifest.warnings,
    )


def test_a_folders_files_are_kept_with_their_titles(folder, build):
    files = {
        "a.txt": f"\n{WRAPPED}\n",
        "b/c.md": "# The *tide*\n\nIt\nturns.",
        "d.html": "<title>Neap</title><p>Low &amp; slow",
        "e.jsonl": '{"title": "One", "text": "a\\n b"}\n{"text": "c"}',
        "f.txt": "No title here.\n\nNone.",
    }
    assert kept(build(folder(files), keep_documents=True)) == [
        ("a.txt", TITLE, files["a.txt"]),
        ("b/c.md", "The tide", "The tide\n\nIt turns."),
        ("d.html", "Neap", "Low & slow"),
        ("e.jsonl#1", "One", "a\n b"),
        ("e.jsonl#2", None, "c"),
        ("f.txt", None, files["f.txt"]),
    ]


def test_a_corpus_file_is_kept_by_block(folder, build):
    article = f"{TITLE}\n{PARAGRAPHS[0]}"
    docs = folder({"wiki.txt": f"{article}\n\nab\ncd\n"})
    expected = [("wiki.txt#1", TITLE, article), ("wiki.txt#2", None, "ab\ncd")]
    assert kept(build(docs / "wiki.txt", keep_documents=True)) == expected
    docs = folder({"wiki.txt": f"{article}\n{' ' * 2**20}\nab\ncd\n"})
    assert kept(build(docs, keep_documents=True)) == expected


def test_a_table_is_kept_by_row(folder, build):
    with (folder({"t.csv": ""}) / "t.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [["no", "subject", "body"], ["é", "Jam", "a b\nc"], ["z", "", "c"]]
        )
    fields = {"text_field": ["subject", "body"], "id_field": "no", "title_field": "subject"}
    space = build(Path(file.name), keep_documents=True, **fields)
    assert kept(space) == [("é", "Jam", "Jam\n\na b\nc"), ("z", None, "c")]
    with pytest.raises(InputError, match="holds no documents"):
        build(Path(file.name), context="table", keep_documents=True)


def test_a_treebank_is_kept_as_written(folder, build):
    sentence = (
        "# text = Go on!\n1\tGo\t_\tX\t_\t_\t0\troot\t_\t_\n2\ton\t_\tX\t_\t_\t1\tx\t_\t_\n\n"
    )
    docs = folder({"t.conllu": f"# newdoc id = a\n{sentence * 2}# newdoc\n{sentence}"})
    space = build(docs, keep_documents=True)
    assert kept(space) == [("a", None, "Go on! Go on!"), ("t.conllu#2", None, "Go on!")]


@pytest.mark.parametrize("recipe", ["default", "lsa"])
def test_dedupe_thins_the_counts_and_not_the_documents(folder, build, recipe):
    files = {"a.txt": "high tide\nbye now", "b.txt": "bye now", "c.txt": "low tide\nbye now"}
    space = build(
        folder(files), recipe=recipe, dim=2, weighting=None, dedupe=True, keep_documents=True
    )
    assert {id: text for id, _, text in kept(space)} == files
    assert counts(space)["bye"] == 1 and space.manifest.corpus.documents == 3


def test_an_update_adds_documents_and_replaces_a_changed_one(folder, build, tmp_path):
    build(
        folder({"b.txt": "Tide\n\nhigh", "d.txt": "low tide"}), keep_documents=True, updatable=True
    )
    new = folder({"a.txt": "neap\n\ntide", "b.txt": "again"}, "new")
    assert kept(wordkin.update("m", new, tmp_path / "models", workers=1)) == [
        ("d.txt", None, "low tide"),
        ("a.txt", "neap", "neap\n\ntide"),
        ("b.txt", None, "again"),
    ]


def test_document_vectors_keep_their_blocks_ids(folder, build):
    space = build(folder({"a.md": "high tide\n\nlow tide", "b.txt": "neap"}), recipe="lsa")
    assert space.stored.documents.ids == ["a.md#1", "a.md#2", "b.txt"]
