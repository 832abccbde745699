"""`wordkin reuse`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wordkin.cli.common import DEFAULT_MODELS, ModelsFolder
from wordkin.cli.report import AsJson, print_json, print_table
from wordkin.errors import InputError

if TYPE_CHECKING:
    from wordkin.query.matching.text import NamedText
    from wordkin.query.reuse.check import BatchReuse
    from wordkin.text.files.sources import Source

_EXCERPT = 90


def reuse(
    essays: Annotated[list[str], typer.Argument(help="Files or folders; each file is one text.")],
    sources: Annotated[
        list[str] | None, typer.Option(help="A file or folder of readings. Repeatable.")
    ] = None,
    ignore: Annotated[
        list[str] | None,
        typer.Option(help="A file or folder of text that anyone may repeat. Repeatable."),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(
            envvar="WORDKIN_DEFAULT_MODEL", help="NAME or NAME@VERSION, if there are several."
        ),
    ] = None,
    models: ModelsFolder = DEFAULT_MODELS,
    encoding: Annotated[str, typer.Option(help="The files' encoding.")] = "utf-8",
    min_score: Annotated[float, typer.Option(help="Leave out pairs that score less.")] = 0,
    max_pairs: Annotated[int, typer.Option(help="List at most this many pairs.")] = 1000,
    passages: Annotated[
        bool, typer.Option("--passages", help="Show each pair's passages under the table.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Check essays for text reused from each other and from the readings."""
    from wordkin.query.core.lexicon import Lexicon
    from wordkin.query.reuse.check import reuse_batch
    from wordkin.store import catalog
    from wordkin.store.model import Model

    lexicon = Lexicon(Model(catalog.locate(models, model or _only_model(models))))
    ignored, texts, readings = _read(_find([ignore or [], essays, sources or []]), encoding)
    if not texts or len(texts) + len(readings) < 2:
        raise InputError("There is nothing to compare. Give two essays, or one and --sources.")
    found = reuse_batch(
        lexicon, texts, readings, ignore=ignored, min_score=min_score, max_pairs=max_pairs
    )
    if as_json:
        print_json(found)
        return
    _print_pairs(found)
    if passages:
        _print_passages(found)


def _only_model(models: Path) -> str:
    from wordkin.store import catalog

    names = catalog.names(models)
    if not names:
        raise InputError(
            f"{models} holds no model. Make one with `wordkin build`, or use --models."
        )
    if len(names) > 1:
        raise InputError(f"Choose a model with --model NAME. Models: {', '.join(names)}.")
    return names[0]


def _find(groups: list[list[str]]) -> "list[list[Source]]":
    """Each group's files.

    A file in two groups, such as a reading in a folder under the essays, would be found to copy
    itself. It stays in the group that names it most closely, or else in the first.
    """
    from wordkin.text.files.sources import find_sources
    from wordkin.text.files.units import FORMAT_OF_SUFFIX

    suffixes = [suffix for suffix, kind in FORMAT_OF_SUFFIX.items() if kind == "text"]
    mentions = []
    for group, locations in enumerate(groups):
        files, passed_over = find_sources(locations, suffixes)
        if passed_over:
            print(
                f"Passed over {passed_over:,} of the files in {', '.join(locations)}: "
                f"only {', '.join(suffixes)} are read from a folder.",
                file=sys.stderr,
            )
        mentions += [(group, Path(file.location).resolve(), file) for file in files]
    closest: dict[Path, tuple[int, Source]] = {}
    for group, path, file in sorted(mentions, key=lambda mention: _depth(mention[2])):
        closest.setdefault(path, (group, file))
    return [
        [file for own, path, file in mentions if own == group and closest[path] == (own, file)]
        for group in range(len(groups))
    ]


def _depth(file: "Source") -> int:
    return 0 if file.named_outright else 1 + file.name.count("/")


def _read(groups: "list[list[Source]]", encoding: str) -> "list[list[NamedText]]":
    from wordkin.query.matching.text import NamedText
    from wordkin.query.reuse.check import check_size
    from wordkin.text.files.sources import read_lines

    count, characters = sum(map(len, groups)), 0

    def read(file: "Source") -> NamedText:
        nonlocal characters
        lines = []
        for line in read_lines(file.location, encoding):
            lines.append(line)
            check_size(count, characters := characters + len(line))
        return NamedText(id=file.name, text="".join(lines))

    return [[read(file) for file in files] for files in groups]


def _print_pairs(found: "BatchReuse") -> None:
    flagged = sum(text.score > 0 for text in found.texts)
    print(f"{found.model} finds reused text in {flagged:,} of {len(found.texts):,} essays.")
    rows = [
        [
            str(pair.text_id),
            str(pair.source_id),
            "reading" if pair.source_in == "sources" else "essay",
            f"{pair.score:6.1%}",
            f"{pair.verbatim:8.1%}",
            f"{len(pair.passages):8,}",
        ]
        for pair in found.pairs
    ]
    if rows:
        heads = ["essay", "shares text with", "which is", "reused", "verbatim", "passages"]
        print_table([heads, *rows], numbers=False)
    if more := found.pairs_found - len(found.pairs):
        print(f"\nRaise --max-pairs to see {more:,} more.")


def _print_passages(found: "BatchReuse") -> None:
    for pair in found.pairs:
        rows = [[f"{pair.text_id} and {pair.source_id}", "characters", ""]]
        for passage in pair.passages:
            rows += [
                [f"  {passage.kind}", f"{passage.start}-{passage.end}", _excerpt(passage.text)],
                [
                    "    from",
                    f"{passage.source_start}-{passage.source_end}",
                    _excerpt(passage.source_text),
                ],
            ]
        print_table(rows, numbers=False)


def _excerpt(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _EXCERPT else f"{text[: _EXCERPT - 3]}..."
