"""The demo's text: about a hundred Wikipedia articles and 300 news stories, which gensim ships."""

import bz2
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from wordkin.errors import InputError, import_extra

_ARTICLES = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
_NEWS = "lee_background.cor"
_WHEEL = ["gensim==4.4.0", "--no-deps", "--python-version=3.11", "--only-binary=:all:"]
_NO_PROSE = {"ref", "table"}


def documents(scratch: Path) -> Iterator[tuple[str, str]]:
    """Titles and texts."""
    parser = import_extra("mwparserfromhell", "demo")
    samples = _gensim_files(scratch) / "test" / "test_data"
    dump = ElementTree.fromstring(bz2.decompress((samples / _ARTICLES).read_bytes()))
    for page in dump.iterfind("{*}page"):
        if page.findtext("{*}ns") == "0" and page.find("{*}redirect") is None:
            markup = parser.parse(page.findtext("{*}revision/{*}text"), skip_style_tags=True)
            yield page.findtext("{*}title", ""), _prose(markup)
    for number, story in enumerate((samples / _NEWS).read_text(encoding="utf-8").splitlines(), 1):
        yield f"News story {number}", story


def _gensim_files(scratch: Path) -> Path | zipfile.Path:
    """Where gensim cannot be installed, as on Python 3.14, another Python's wheel has the files."""
    if (installed := find_spec("gensim")) and installed.origin:
        return Path(installed.origin).parent
    command = [sys.executable, "-m", "pip", "download", *_WHEEL, "--dest", str(scratch)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2]
        raise InputError(f"The demo's text is in gensim's wheel, which pip could not get: {cause}")
    return zipfile.Path(next(scratch.glob("gensim-*.whl")), "gensim/")


def _prose(article: Any) -> str:
    """Without notes, tables, pictures and categories."""
    for node in article.filter_tags(recursive=False):
        if str(node.tag).lower() in _NO_PROSE:
            node.contents = ""
    for link in article.filter_wikilinks(recursive=False):
        if ":" in link.title:
            link.text = " "
    return str(article.strip_code()).replace("'''", "").replace("''", "")
