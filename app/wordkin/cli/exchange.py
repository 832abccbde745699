"""`wordkin import` and `wordkin export`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from wordkin.cli.common import DEFAULT_MODELS, ModelReference, ModelsFolder
from wordkin.cli.report import say
from wordkin.errors import InputError
from wordkin.recipe import Forms
from wordkin.store.relations import CONFIDENT

if TYPE_CHECKING:
    from wordkin.query.core.loaded_model import LoadedModel

PhraseJoiner = Annotated[
    str | None,
    typer.Option(help="What stands for a phrase's spaces in the file, such as _ (U+00A0)."),
]


def import_vectors(
    file: Annotated[str, typer.Argument(help="Plain or compressed; - for standard input.")],
    name: Annotated[str, typer.Option(help="The model's name.")],
    format: Annotated[
        Literal["auto", "word2vec", "word2vec-binary", "glove", "fasttext"],
        typer.Option(help="By default, the content says."),
    ] = "auto",
    models: ModelsFolder = DEFAULT_MODELS,
    encoding: Annotated[str, typer.Option(help="The words' encoding.")] = "utf-8",
    encoding_errors: Annotated[
        Literal["strict", "replace"], typer.Option(help="replace reads on past a bad byte.")
    ] = "strict",
    language: Annotated[
        str, typer.Option(help="The words' language; of Numberbatch's, the one to read.")
    ] = "en",
    max_vocab: Annotated[int | None, typer.Option(help="Read only the first words.")] = None,
    phrase_joiner: PhraseJoiner = None,
    workers: Annotated[int | None, typer.Option(help="Threads (one for each core).")] = None,
) -> None:
    """Publish word2vec, GloVe or fastText vectors as a model, without counts."""
    from wordkin.cli.display import Display, print_summary
    from wordkin.pipeline import importing
    from wordkin.pipeline.runtime.resources import Resources
    from wordkin.store import catalog
    from wordkin.store.exporting import NO_BREAK_SPACE
    from wordkin.store.model import Model
    from wordkin.store.vector_files import read_vectors

    catalog.check_name(name)
    joiner = NO_BREAK_SPACE if phrase_joiner is None else phrase_joiner
    with Display() as display:
        with display.stage("read"):
            words, vectors, warnings = read_vectors(
                file,
                format,
                encoding=encoding,
                encoding_errors=encoding_errors,
                language=language,
                max_vocab=max_vocab,
                phrase_joiner=joiner,
            )
        for warning in warnings:
            display.warn(warning)
        resources = Resources(models=models, workers=workers, progress=display)
        published = importing.import_vectors(words, vectors, name, resources, language)
    print_summary(Model(published), models)


def export(
    name: ModelReference,
    output: Annotated[
        Path,
        typer.Option(help="The file; .gz, .bz2, .xz or .zst compresses; - is standard output."),
    ],
    format: Annotated[
        Literal["word2vec", "word2vec-binary", "glove", "npy", "synonyms", "csv"],
        typer.Option(
            help="synonyms is Solr's format, and csv the same pairs for a spreadsheet; npy writes "
            "a word list beside the array."
        ),
    ] = "word2vec",
    models: ModelsFolder = DEFAULT_MODELS,
    normalize: Annotated[
        bool, typer.Option("--normalize", help="Scale each vector to length 1.")
    ] = False,
    phrase_joiner: PhraseJoiner = None,
    min_confidence: Annotated[
        float | None, typer.Option(help=f"Synonyms: the least confidence ({CONFIDENT}).")
    ] = None,
    min_score: Annotated[float | None, typer.Option(help="Synonyms: the least cosine.")] = None,
    min_count: Annotated[
        int | None, typer.Option(help="Synonyms: leave out rarer words; 0 adds general ones.")
    ] = None,
    k: Annotated[int | None, typer.Option("--k", help="Synonyms: the most a word (5).")] = None,
    digits: Annotated[
        bool, typer.Option("--digits", help="Synonyms: include words that hold a digit.")
    ] = False,
    forms: Annotated[
        Forms | None, typer.Option(help="Synonyms: all spells out their inflections.")
    ] = None,
) -> None:
    """Write a model's vectors for other programs, or its synonyms for a search engine."""
    from wordkin.query.core.loaded_model import LoadedModel
    from wordkin.store import catalog, exporting
    from wordkin.store.model import Model

    model = LoadedModel(Model(catalog.locate(models, name), checksums=True))
    filters = {"min_confidence": min_confidence, "min_score": min_score, "min_count": min_count}
    filters |= {"k": k, "digits": digits or None}
    if format != "synonyms":
        _refuse_idle(format, forms=forms)
    if format in ("synonyms", "csv"):
        _refuse_idle(format, normalize=normalize or None, phrase_joiner=phrase_joiner)
        given = {name: value for name, value in filters.items() if value is not None}
        _export_synonyms(model, output, format == "csv", forms, given)
        return
    _refuse_idle(format, **filters)
    if format == "npy":
        _refuse_idle(format, phrase_joiner=phrase_joiner)
    words, vectors = model.entries, model.dense
    joiner = exporting.NO_BREAK_SPACE if phrase_joiner is None else phrase_joiner
    left_out = exporting.write_vectors(
        words, vectors, output, format, normalize=normalize, phrase_joiner=joiner
    )
    model.stored.files.confirm()
    written = len(words) - len(left_out)
    _say(f"Wrote {written:,} vectors of {vectors.unit.shape[1]} dimensions to {output}.")
    if left_out:
        _say(
            f"Left out {len(left_out):,}, such as {left_out[0]!r}, as a more frequent entry is "
            "written the same way. Another --phrase-joiner keeps both."
        )
    if format == "npy":
        _say(f"Their words are in {exporting.word_list_of(output)}.")
    elif phrase_joiner is None and any(" " in word for word in words):
        _say("Phrases are joined by a no-break space. For new_york, add --phrase-joiner _.")


def _export_synonyms(
    model: "LoadedModel", output: Path, as_csv: bool, forms: Forms | None, filters: dict[str, Any]
) -> None:
    from wordkin.query.thesaurus import export
    from wordkin.query.thesaurus.lucene import survives_analysis
    from wordkin.store import exporting

    _ = model.dense  # its error names the remedy
    table = model.stored.relations
    if table is None or table.listed is None:
        from wordkin.pipeline.relations.stored import score_stored

        table = score_stored(model.stored)
        _say(
            f"{model.label} has no scored relations, so its pairs are judged without the text, "
            "and opposites may be among them. Read the file, or build with the default recipe."
        )
    links = export.synonym_links(model, table, **filters)
    lines = list(
        export.csv_lines(model, links) if as_csv else export.solr_lines(model, links, forms)
    )
    model.stored.files.confirm()
    exporting.write_lines(lines, output)
    _say(f"Wrote {len(lines) - 1:,} {'pairs' if as_csv else 'rules'} to {output}.")
    terms = sorted({term for link in links for term in link[:2]})
    unsafe = [term for term in terms if not survives_analysis(term, model.language.code)]
    if unsafe and not as_csv:
        _say(
            f"Left out {len(unsafe):,} terms with a stop word, such as {unsafe[0]!r}, as Lucene "
            "would refuse the whole file for one. --format csv has them."
        )


def _refuse_idle(format: str, **options: object) -> None:
    for option, value in options.items():
        if value is not None:
            raise InputError(f"--{option.replace('_', '-')} does not apply to --format {format}.")


def _say(message: str) -> None:
    say(message, sys.stderr)  # the export itself may be on standard output
