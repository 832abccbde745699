"""`wordkin build` and `wordkin update`. A flag that is not given leaves the recipe's value."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from wordkin import recipe as kinds
from wordkin.cli.common import DEFAULT_MODELS, ModelsFolder
from wordkin.cli.display import Display, print_summary
from wordkin.cli.startup import load_pipeline
from wordkin.library import build_version, update_version
from wordkin.presets import PRESETS
from wordkin.store.model import Model


def _panel(title: str | None) -> Any:
    return lambda text, *names, **more: typer.Option(
        *names, help=text, rich_help_panel=title, show_default=False, **more
    )


_main, _reading, _words, _contexts, _vectors, _resources = map(
    _panel, (None, "Reading", "Vocabulary", "Contexts and weights", "Vectors", "Resources")
)

_corpus = typer.Argument(
    help="Files, folders, archives, URLs, or - for standard input.", show_default=False
)
Format = Annotated[kinds.Format | None, _reading("By default, the suffix says.")]
Encoding = Annotated[str | None, _reading("The files' encoding (utf-8).")]
EncodingErrors = Annotated[
    Literal["strict", "replace"] | None, _reading("Stop at a bad byte (strict), or replace it.")
]
Unit = Annotated[
    Literal["line", "paragraph"] | None,
    _reading("What no window crosses (line; in a hard-wrapped file, paragraph)."),
]
Document = Annotated[
    Literal["file", "record", "block", "line"] | None,
    _reading("What a document is (a record or a file; in a lone file, up to an empty line)."),
]
TextField = Annotated[list[str] | None, _reading("A field or column to read (text). Repeatable.")]
HtmlField = Annotated[list[str] | None, _reading("One to read as HTML. Repeatable.")]
MarkdownField = Annotated[list[str] | None, _reading("One to read as Markdown. Repeatable.")]
AllowUnread = Annotated[
    bool | None, _reading("Publish even if much of the input cannot be read.", "--allow-unread")
]
IdField = Annotated[str | None, _reading("The field or column with each document's id.")]
TitleField = Annotated[str | None, _reading("The one with a kept document's title (title).")]
Glossary = Annotated[
    list[str] | None, _main("Your corrections: a CSV of term, other and relation. Repeatable.")
]
Language = Annotated[str | None, _main("The text's, such as de or pt-BR (en).")]
Workers = Annotated[int | None, _resources("Threads (one for each usable core).")]
Memory = Annotated[str | None, _main("A budget for the whole build, such as 1.5GB.")]
Scheduler = Annotated[str | None, _resources("A Dask scheduler, as tcp://HOST:PORT.")]
WorkDir = Annotated[Path | None, _resources("Scratch space (in the model's folder).")]
Shards = Annotated[
    Path | None,
    _resources("Where updatable models keep their text (MODELS.shards).", envvar="WORDKIN_SHARDS"),
]


def build(
    name: Annotated[str, typer.Option(help="The model's name.")],
    corpus: Annotated[list[str] | None, _corpus] = None,
    models: ModelsFolder = DEFAULT_MODELS,
    recipe: Annotated[
        str | None, typer.Option(help=f"{', '.join(PRESETS)}, or a TOML file.")
    ] = None,
    prior: Annotated[
        str | None,
        typer.Option(
            help="Start from general knowledge: general, another model's name, a Hugging Face "
            "encoder, or a folder. The corpus is then optional."
        ),
    ] = None,
    keep_documents: Annotated[
        bool | None, _main("Store the documents, for search and reuse.", "--keep-documents")
    ] = None,
    language: Language = None,
    glossary: Glossary = None,
    min_count: Annotated[int | None, _main("Fewest occurrences of a word (5).")] = None,
    dim: Annotated[str | None, _main("The vectors' length: a number, auto or none (300).")] = None,
    updatable: Annotated[
        bool, _main("Keep the token shards for `wordkin update`.", "--updatable")
    ] = False,
    memory: Memory = None,
    from_documents: Annotated[
        bool,
        typer.Option(
            "--from-documents",
            help="Learn from the documents that the model holds, by its current recipe.",
        ),
    ] = False,
    format: Format = None,
    encoding: Encoding = None,
    encoding_errors: EncodingErrors = None,
    unit: Unit = None,
    document: Document = None,
    text_field: TextField = None,
    html_field: HtmlField = None,
    markdown_field: MarkdownField = None,
    id_field: IdField = None,
    title_field: TitleField = None,
    allow_unread: AllowUnread = None,
    tokenizer: Annotated[
        Literal["words", "whitespace"] | None, _reading("whitespace suits segmented text.")
    ] = None,
    keep_case: Annotated[bool | None, _reading("Do not lower-case.", "--keep-case")] = None,
    dedupe: Annotated[bool | None, _reading("Read a repeated line once.", "--dedupe")] = None,
    lemmas: Annotated[bool | None, _reading("Count lemmas, from a parse.", "--lemmas")] = None,
    parser: Annotated[str | None, _reading("The spaCy model (en_core_web_sm).")] = None,
    min_docs: Annotated[int | None, _words("Fewest documents that hold a word (1).")] = None,
    max_vocab: Annotated[int | None, _words("Keep only the most frequent words.")] = None,
    drop_pattern: Annotated[
        list[str] | None, _words("Drop words in which this regular expression matches. Repeatable.")
    ] = None,
    stop_words: Annotated[
        str | None, _words("A language, none, or a file of words to drop.")
    ] = None,
    keep_addresses: Annotated[
        bool | None, _words("Count URLs and e-mail addresses as words.", "--keep-addresses")
    ] = None,
    phrases: Annotated[
        bool | None,
        _words(
            "Give multi-word terms rows too (on in the default recipe).", "--phrases/--no-phrases"
        ),
    ] = None,
    phrase_threshold: Annotated[float | None, _words("A term's least NPMI (0.2).")] = None,
    context: Annotated[kinds.Context | None, _contexts("What a word occurs with.")] = None,
    window: Annotated[int | None, _contexts("Words on each side.")] = None,
    shape: Annotated[kinds.Shape | None, _contexts("How weight falls with distance.")] = None,
    direction: Annotated[kinds.Direction | None, _contexts("both keeps the sides apart.")] = None,
    subsample: Annotated[float | None, _contexts("Thin words more frequent than this.")] = None,
    max_contexts: Annotated[int | None, _contexts("Keep the most frequent contexts.")] = None,
    weighting: Annotated[kinds.Weighting | None, _contexts("How counts are weighed.")] = None,
    alpha: Annotated[float | None, _contexts("Context smoothing (0.75); 1 is none.")] = None,
    shift: Annotated[float | None, _contexts("Subtract log2 of this from PMI.")] = None,
    add_k: Annotated[float | None, _contexts("Add this to every count.")] = None,
    pmi_window: Annotated[int | None, _contexts("The window of /pmi (--window, or 5).")] = None,
    sentence_counts: Annotated[
        bool | None, _contexts("Keep counts for /pmi?scope=sentence.", "--sentence-counts")
    ] = None,
    prior_weight: Annotated[
        float | None, _vectors("From 0, the corpus alone, to 1, the prior alone (0.5).")
    ] = None,
    reranker: Annotated[
        str | None, _vectors("A cross-encoder for passages, as OWNER/NAME or a folder, or none.")
    ] = None,
    reduction: Annotated[Literal["none", "variance", "svd"] | None, _vectors("How.")] = None,
    exponent: Annotated[float | None, _vectors("The power of the singular values.")] = None,
    criterion: Annotated[kinds.Criterion | None, _vectors("For --dim auto (elbow).")] = None,
    convention: Annotated[kinds.Convention | None, _vectors("For --dim auto (squared).")] = None,
    threshold: Annotated[float | None, _vectors("The share that --dim auto seeks (0.8).")] = None,
    max_dim: Annotated[int | None, _vectors("The cap on --dim auto (500).")] = None,
    center: Annotated[bool | None, _vectors("Centre the unit vectors.")] = None,
    spelling: Annotated[float | None, _vectors("How much spelling counts; 0 is off.")] = None,
    families: Annotated[float | None, _vectors("How much a word's other forms count.")] = None,
    context_vectors: Annotated[float | None, _vectors("How much context vectors count.")] = None,
    contrast: Annotated[float | None, _vectors("How much of the shared topic to remove.")] = None,
    metric: Annotated[kinds.Metric | None, _vectors("The model's default metric.")] = None,
    forms: Annotated[kinds.Forms | None, _vectors("How lists show a word's forms.")] = None,
    opposites: Annotated[bool | None, _vectors("Label synonyms, opposites and siblings.")] = None,
    minkowski_r: Annotated[float | None, _vectors("Minkowski's default order (2).")] = None,
    shards: Shards = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    work_dir: WorkDir = None,
) -> None:
    """Build a model from a corpus, and publish it as the current version."""
    arguments = dict(locals())
    load_pipeline()
    with Display() as display:
        published = build_version(**arguments, progress=display)
    print_summary(Model(published), models)


def update(
    name: Annotated[str, typer.Argument(help="A model that was built with --updatable.")],
    new_text: Annotated[list[str] | None, _corpus] = None,
    models: ModelsFolder = DEFAULT_MODELS,
    format: Format = None,
    encoding: Encoding = None,
    encoding_errors: EncodingErrors = None,
    unit: Unit = None,
    document: Document = None,
    text_field: TextField = None,
    html_field: HtmlField = None,
    markdown_field: MarkdownField = None,
    id_field: IdField = None,
    title_field: TitleField = None,
    allow_unread: AllowUnread = None,
    glossary: Glossary = None,
    shards: Shards = None,
    workers: Workers = None,
    memory: Memory = None,
    scheduler: Scheduler = None,
    work_dir: WorkDir = None,
) -> None:
    """Publish a version with more text or a glossary, rotated onto the current vectors."""
    arguments = dict(locals())
    load_pipeline()
    with Display() as display:
        published = update_version(**arguments, progress=display)
    if "publish" in display.timings:  # else there was no new text
        print_summary(Model(published), models)
