"""`wordkin sync`."""

from typing import Annotated

import typer

from wordkin.cli.build import (
    Document,
    Encoding,
    EncodingErrors,
    Format,
    HtmlField,
    IdField,
    MarkdownField,
    TextField,
    TitleField,
)
from wordkin.cli.common import DEFAULT_MODELS, ModelsFolder
from wordkin.cli.display import Display
from wordkin.cli.report import say

AllowEmpty = Annotated[
    bool, typer.Option("--allow-empty", help="Remove its documents even if it looks unmounted.")
]


def sync(
    name: Annotated[str, typer.Argument(help="The model whose documents they become.")],
    folder: Annotated[str, typer.Argument(help="A folder, or one file of records.")],
    models: ModelsFolder = DEFAULT_MODELS,
    watch: Annotated[
        bool, typer.Option("--watch", help="Keep following it, until Ctrl-C.")
    ] = False,
    allow_empty: AllowEmpty = False,
    format: Format = None,
    encoding: Encoding = None,
    encoding_errors: EncodingErrors = None,
    document: Document = None,
    text_field: TextField = None,
    html_field: HtmlField = None,
    markdown_field: MarkdownField = None,
    id_field: IdField = None,
    title_field: TitleField = None,
) -> None:
    """Make a model's documents follow a folder. Only new and changed files are read."""
    options = dict(locals())
    from wordkin.collection.sync import FolderSync, Synced

    for own in ("name", "folder", "models", "watch", "allow_empty"):
        del options[own]
    with Display() as display:
        follower = FolderSync(models, name, folder, options, display)

        def report(synced: Synced) -> None:
            for warning in synced.warnings:
                display.show_warning(warning)
            say(synced.summary)

        report(follower.run(allow_empty=allow_empty))
        if not watch:
            follower.encode()
            return
        for outcome in follower.watch():
            if not isinstance(outcome, Synced):
                display.show_warning(str(outcome))
            elif outcome.files_read or outcome.removed:
                report(outcome)
