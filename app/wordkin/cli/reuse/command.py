"""The command and its options."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from wordkin.cli.common import DEFAULT_MODELS, ModelsFolder
from wordkin.cli.report import AsJson, print_json, say
from wordkin.errors import InputError

if TYPE_CHECKING:
    from wordkin.query.core.loaded_model import LoadedModel

SOME_UNREAD = 3  # the exit status; 1 is an error, and 2 a wrong option


def reuse(
    essays: Annotated[list[str], typer.Argument(help="Files or folders; each file is one text.")],
    sources: Annotated[
        list[str] | None, typer.Option(help="A file or folder of readings. Repeatable.")
    ] = None,
    ignore: Annotated[
        list[str] | None,
        typer.Option(help="A file or folder of text that anyone may repeat. Repeatable."),
    ] = None,
    archive: Annotated[
        bool, typer.Option("--archive", help="Check against the model's kept documents too.")
    ] = False,
    kept: Annotated[
        bool,
        typer.Option("--kept", help="The essays are in the archive: match none with itself."),
    ] = False,
    authors: Annotated[
        bool,
        typer.Option("--authors", help="Each author has a folder, whose files are not paired."),
    ] = False,
    paraphrases: Annotated[
        bool, typer.Option(help="Look for paraphrases too, if the model has an encoder.")
    ] = True,
    model: Annotated[
        str | None,
        typer.Option(
            envvar="WORDKIN_DEFAULT_MODEL", help="NAME or NAME@VERSION, if there are several."
        ),
    ] = None,
    models: ModelsFolder = DEFAULT_MODELS,
    encoding: Annotated[str, typer.Option(help="The files' encoding.")] = "utf-8",
    encoding_errors: Annotated[
        Literal["strict", "replace"],
        typer.Option(help="Whether a file with a bad byte is left unread, or the byte replaced."),
    ] = "strict",
    min_score: Annotated[float, typer.Option(help="Leave out pairs that score less.")] = 0,
    max_pairs: Annotated[int, typer.Option(help="List at most this many pairs.")] = 1000,
    passages: Annotated[
        bool, typer.Option("--passages", help="Show each pair's passages under the table.")
    ] = False,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Write a page to read or print.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check essays for text reused from each other, from the readings and from an archive."""
    from wordkin.cli.reuse import files, page, tables
    from wordkin.collection.collection import collection_of
    from wordkin.reuse.check import check_listing, pair_texts

    check_listing(min_score, max_pairs)
    loaded = _open_model(models, model)
    course = files.Course(encoding, encoding_errors, loaded.language.code, authors)
    course.read(essays, sources or [], ignore or [])
    archive |= kept
    if archive:
        with collection_of(loaded).snapshot() as snapshot:
            course.find_in_archive(lambda id: bool(snapshot.stored.held([id])), kept)
    for note in [*course.notes, *(file.reason for file in course.unread)]:
        say(note, sys.stderr)
    if not course.essays or (len(course.essays) + len(course.readings) < 2 and not archive):
        causes = "".join(f" {file.reason}" for file in course.unread[:1])
        raise InputError(
            f"There is nothing to compare.{causes} Give two essays, or one and --sources."
        )
    if report:
        course.refuse_to_overwrite(report)

    pairing = pair_texts(
        loaded, course.essays, course.readings, course.ignored, archive, paraphrases
    )
    found = course.findings(pairing.answer(min_score, max_pairs))
    if as_json:
        print_json(found)
    else:
        tables.print_findings(found, passages)
    if report:
        page.write_report(report, course, found, lambda text: pairing.pairs_of(text, min_score))
    if found.unread or found.passed_over:
        raise typer.Exit(SOME_UNREAD)


def _open_model(models: Path, reference: str | None) -> "LoadedModel":
    from wordkin.query.core.loaded_model import LoadedModel
    from wordkin.store import catalog
    from wordkin.store.model import Model

    names = catalog.names(models)
    if not names:
        raise InputError(
            f"{models} holds no model. Any will do: `wordkin build FOLDER --name NAME` makes one "
            "from your readings or essays, and `wordkin build --prior general --name english` one "
            "that knows English synonyms. If you have one elsewhere, name its folder with --models."
        )
    if len(names) > 1 and not reference:
        raise InputError(f"Choose a model with --model NAME. Models: {', '.join(names)}.")
    return LoadedModel(Model(catalog.locate(models, reference or names[0]), checksums=True))
