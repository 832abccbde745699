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
    ".pdf": "pdf",
    ".json": "jsonl",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "csv",
    ".tsv": "tsv",
    ".parquet": "parquet",
    ".conllu": "conllu",
}
PAGES = ("markdown", "mdx", "rst", "html", "docx", "pdf")  # read whole
LIGHT_MARKUP = ("markdown", "mdx", "rst")  # legible as plain text too
RECORDS = ("jsonl", "csv", "tsv", "parquet")
_CORPORA = ("text", "jsonl", "conllu")
_CORPUS_SUFFIXES = {s for s, of in FORMAT_OF_SUFFIX.items() if of in (*_CORPORA, *LIGHT_MARKUP)}


def format_of(source: Source, reading: Reading) -> Format:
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


def settled(recipe: Recipe, sources: Sequence[Source]) -> Recipe:
    """`auto` suits a collection of documents. A lone corpus file is read by line and by block."""
    reading, several = recipe.reading, len(sources) > 1
    is_collection = several or not sources[0].named_outright
    if recipe.keep_documents:
        files_are_documents = is_collection or format_of(sources[0], reading) != "text"
    else:  # a model with document vectors publishes its blocks' ids
        files_are_documents = several and not recipe.has_document_vectors
    choices = {}
    if reading.document == "auto" and several and recipe.selection.min_docs > 1:
        choices["document"] = "record"  # else one file's blocks would vouch for its secrets
    elif reading.document == "auto" and not files_are_documents:
        choices["document"] = "block"
    if reading.unit == "auto" and not (is_collection or recipe.keep_documents):
        choices["unit"] = "line"
    return recipe.model_copy(update={"reading": reading.model_copy(update=choices)})
