"""Which format a file is in, which of a folder's files are read, and by which defaults."""

from collections.abc import Sequence

from wordkin.readers.sources import Source
from wordkin.recipe import Format, Reading, Recipe

FORMAT_OF_SUFFIX: dict[str, Format] = {
    ".txt": "text",
    ".text": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".mdx": "mdx",
    ".rst": "rst",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".docx": "docx",
    ".doc": "doc",
    ".odt": "odt",
    ".rtf": "rtf",
    ".pptx": "pptx",
    ".ppt": "pptx",  # to be named with the remedy
    ".xlsx": "xlsx",
    ".xls": "xlsx",
    ".epub": "epub",
    ".pdf": "pdf",
    ".json": "jsonl",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "csv",
    ".tsv": "tsv",
    ".parquet": "parquet",
    ".conllu": "conllu",
}
LIGHT_MARKUP = ("markdown", "mdx", "rst")  # legible as plain text too
# Each of these is read whole.
PAGES = (*LIGHT_MARKUP, "html", "docx", "doc", "odt", "rtf", "pptx", "xlsx", "epub", "pdf")
RECORDS = ("jsonl", "csv", "tsv", "parquet")
_CORPORA = ("text", "jsonl", "conllu")
_CORPUS_SUFFIXES = {s for s, of in FORMAT_OF_SUFFIX.items() if of in (*_CORPORA, *LIGHT_MARKUP)}


def format_of(source: Source, reading: Reading) -> Format:
    if source.suffix == ".xlsx" and reading.names_fields and reading.format in ("auto", "xlsx"):
        return "csv"  # a row is a record
    if reading.format != "auto":
        return reading.format
    return FORMAT_OF_SUFFIX.get(source.suffix, "jsonl" if reading.names_fields else "text")


def folder_suffixes(reading: Reading) -> set[str]:
    """With `--format`, files that have no suffix are read, and those of other formats are not."""
    if reading.format == "auto":
        return set(FORMAT_OF_SUFFIX)
    own = {suffix for suffix, format in FORMAT_OF_SUFFIX.items() if format == reading.format}
    if reading.format in ("jsonl", "wikiextractor"):
        own |= {".json", ".jsonl"}
    return {"", ".txt", *own, *(_CORPUS_SUFFIXES if reading.format in _CORPORA else ())}


def may_be_stray(source: Source) -> bool:
    """Whether a build goes on without this file if it cannot be read.

    Folders hold all sorts of things, but a fault in a text or corpus file is worth stopping for.
    """
    return not source.named_outright and source.suffix not in _CORPUS_SUFFIXES - {".json"}


def settled(recipe: Recipe, sources: Sequence[Source], updating: bool = False) -> Recipe:
    """With `auto` resolved: files are documents, but a lone corpus file is read by block.

    An update reads as its build did, unless one file's blocks would then vouch for its secrets.
    """
    reading, several = recipe.reading, len(sources) > 1
    if recipe.keep_documents:
        by_block = not several and sources[0].named_outright
        by_block = by_block and format_of(sources[0], reading) == "text"
    else:  # a model with document vectors publishes its blocks' ids
        by_block = not several or recipe.has_document_vectors
    is_open = reading.document == "auto" or (updating and reading.document == "block")
    if is_open and several and recipe.selection.min_docs > 1:
        reading = reading.model_copy(update={"document": "record"})
    elif is_open and by_block and not updating:
        reading = reading.model_copy(update={"document": "block"})
    return recipe.model_copy(update={"reading": reading})
