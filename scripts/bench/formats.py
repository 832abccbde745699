"""How much of a text survives real writers of PDF and office files, and how fast a folder is read.

    python scripts/bench formats --corpus wiki-5m.txt --folder docs/

`--corpus` needs LibreOffice's soffice, and uses pdflatex if that is installed.
"""

import argparse
import re
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from itertools import islice
from pathlib import Path

import wordkin
from wordkin.readers.pages.converting import read_document
from wordkin.readers.sources import Source
from wordkin.readers.texts import read_file_text

PARAGRAPHS = 300
NEEDS_NO_ESCAPES = re.compile(r"[A-Za-z0-9 ,.;:()'éüö-]{200,}")
LATEX = r"""\documentclass[%s]{article}\pagestyle{myheadings}\markright{Running Head}
\begin{document}%s\end{document}"""


def words(text: str) -> list[str]:
    return re.findall(r"\w+(?:['-]\w+)*", text.replace("’", "'"))


def write_files(paragraphs: list[str], folder: Path) -> None:
    commands = []
    for layout in ("onecolumn", "twocolumn") if shutil.which("pdflatex") else ():
        (folder / f"latex-{layout}.tex").write_text(LATEX % (layout, "\n\n".join(paragraphs)))
        commands.append(["pdflatex", "-interaction=batchmode", f"latex-{layout}"])
    (folder / "writer.html").write_text("<meta charset=utf-8><p>" + "<p>".join(paragraphs))
    for format in ("pdf", "docx:MS Word 2007 XML", "odt:writer8", "rtf:Rich Text Format"):
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        commands.append(["soffice", profile, "--headless", "--convert-to", format, "writer.html"])
    for command in commands:
        subprocess.run(command, cwd=folder, check=True, capture_output=True)


def fidelity(corpus: Path, folder: Path) -> None:
    with corpus.open(encoding="utf-8") as lines:
        usable = filter(NEEDS_NO_ESCAPES.fullmatch, map(str.strip, lines))
        paragraphs = list(islice(usable, 5, 10 * PARAGRAPHS, 10))
    write_files(paragraphs, folder)
    plain = Counter(words(" ".join(paragraphs)))
    print(f"{plain.total():,} words in {len(paragraphs)} paragraphs")
    for path in sorted(
        p for p in folder.iterdir() if p.suffix in (".pdf", ".docx", ".odt", ".rtf")
    ):
        text = read_file_text(Source(str(path), path.name)).text
        found, blocks = Counter(words(text)), [words(block) for block in text.split("\n\n")]
        lost, added = plain - found, found - plain
        exact = sum(words(paragraph) in blocks for paragraph in paragraphs)
        print(f"{path.name}: {lost.total()} lost, {added.total()} added, {exact} paragraphs exact")
        print("   ", *added)


def speed(documents: Path, models: Path) -> None:
    start = time.process_time()
    pages = [read_document(path.name, path.read_bytes()) for path in documents.rglob("*.html")]
    print(f"converted {len(pages):,} HTML pages in {time.process_time() - start:.1f} CPU s")
    for workers in (1, 1, 2):  # the first loads the kernels
        manifest = wordkin.build(documents, "m", models, dim="none", workers=workers).manifest
        seconds, files = manifest.timings["read"], manifest.corpus.files
        print(f"{workers} workers: read {files:,} files in {seconds:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, help="plain text, with a paragraph on each line")
    parser.add_argument("--folder", type=Path, help="documents to time")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.corpus:
            fidelity(arguments.corpus, Path(scratch))
        if arguments.folder:
            speed(arguments.folder, Path(scratch))
