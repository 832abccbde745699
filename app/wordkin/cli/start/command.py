"""The command's flags, and the server."""

import re
from pathlib import Path
from typing import Annotated

import typer

from wordkin.api import server
from wordkin.api.settings import Settings, is_loopback, read_settings
from wordkin.cli import build
from wordkin.cli.display import Display
from wordkin.cli.report import say
from wordkin.cli.serve import Host, Port
from wordkin.cli.start.background import Background
from wordkin.cli.start.project import open_project
from wordkin.cli.sync import AllowEmpty
from wordkin.errors import InputError
from wordkin.system import cache_folder

_READING = (
    *("encoding", "encoding_errors", "document", "text_field", "html_field", "markdown_field"),
    *("id_field", "title_field"),
)


def start(
    folder: Annotated[
        Path | None,
        typer.Argument(help="Your documents. Without it, sample texts.", show_default=False),
    ] = None,
    port: Port = None,
    name: Annotated[str | None, typer.Option(help="The model's name (the folder's).")] = None,
    language: build.Language = None,
    prior: Annotated[
        str | None,
        typer.Option(help="As for a build (general), or none for counts alone and no download."),
    ] = None,
    models: Annotated[
        Path | None,
        typer.Option(envvar="WORDKIN_MODELS", help="The models folder (models), outside FOLDER."),
    ] = None,
    host: Host = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(help="A name to answer to besides localhost, such as a proxy's. Repeatable."),
    ] = None,
    allow_empty: AllowEmpty = False,
    encoding: build.Encoding = None,
    encoding_errors: build.EncodingErrors = None,
    document: build.Document = None,
    text_field: build.TextField = None,
    html_field: build.HtmlField = None,
    markdown_field: build.MarkdownField = None,
    id_field: build.IdField = None,
    title_field: build.TitleField = None,
) -> None:
    """Learn from a folder, serve it with the explorer, and follow its changes."""
    reading = {key: value for key, value in locals().items() if key in _READING}
    folder = folder or _sample_texts()
    with open_project(folder, models, name, language, prior, reading, allow_empty) as project:
        settings = read_settings(
            models=project.models, default_model=project.name, host=host, http_port=port
        )
        settings = _private(settings, allow_host or [])
        with (
            server.listen(settings) as listener,
            Display(seconds_between_lines=10) as display,
            Background(project, display) as background,
        ):
            say(f"The model of {project.folder} is kept in {project.model}.")
            background.wait_until_ready()
            say(f"Explore it at {server.url_of(listener)}{settings.root_path}/ (Ctrl-C stops it).")
            server.run(settings, listener)


def _private(settings: Settings, more_names: list[str]) -> Settings:
    """On loopback it answers only to localhost and the names given. Elsewhere it needs keys."""
    names, changes = [*settings.allowed_hosts, *more_names], dict[str, object]()
    if is_loopback(settings.host):
        # Whoever passes the check of names may read the documents.
        changes = {"allowed_hosts": ["localhost", *names], "public_documents": True}
    elif not (settings.api_keys or settings.public_documents):
        raise InputError(
            f"Other machines could read the documents at {settings.host}. Set WORDKIN_API_KEYS, "
            "or WORDKIN_PUBLIC_DOCUMENTS=1 to let them."
        )
    elif names:
        changes = {"allowed_hosts": ["localhost", *names]}
    if "log_level" not in settings.model_fields_set:
        changes["log_level"] = "warning"
    return settings.model_copy(update=changes)


def _sample_texts() -> Path:
    """As files that can be edited, in the cache."""
    from wordkin.cli.demo_text import documents
    from wordkin.store import publishing

    if not (folder := cache_folder() / "samples").exists():
        with publishing.scratch(folder.parent) as scratch:
            (draft := scratch / "samples").mkdir()
            try:
                for title, text in documents(scratch):
                    file = draft / (re.sub(r"\W+", "-", title) + ".txt")
                    file.write_text(f"{title}\n\n{text}\n", encoding="utf-8")
            except InputError as error:
                raise InputError(f"Name a folder, or get the sample texts. {error}") from error
            draft.rename(folder)
    return folder
