"""`wordkin serve`. A flag that is not given leaves its WORDKIN_* variable's value."""

from typing import Annotated

import typer

from wordkin.cli.common import DEFAULT_MODELS, ModelsFolder

Host = Annotated[str | None, typer.Option(help="The address to listen on (127.0.0.1).")]
Port = Annotated[int | None, typer.Option(help="The port to listen on (8000).")]


def serve(
    models: ModelsFolder = DEFAULT_MODELS,
    host: Host = None,
    port: Port = None,
    workers: Annotated[int | None, typer.Option(help="Processes that take requests (1).")] = None,
    default_model: Annotated[
        str | None, typer.Option(help="The model for requests that name none.")
    ] = None,
    allow_empty: Annotated[
        bool | None, typer.Option("--allow-empty", help="Start, unready, before any model exists.")
    ] = None,
    access_log: Annotated[
        bool | None, typer.Option("--access-log", help="Log a line for every request.")
    ] = None,
    root_path: Annotated[
        str | None, typer.Option(help="The prefix under which a proxy shows it, such as /wordkin.")
    ] = None,
    public_documents: Annotated[
        bool | None,
        typer.Option("--public-documents", help="Serve documents to other machines with no key."),
    ] = None,
) -> None:
    """Answer questions over HTTP. Limits, keys and CORS are set by WORDKIN_* variables."""
    from wordkin.api import server
    from wordkin.api.settings import read_settings

    settings = read_settings(
        models=models,
        host=host,
        http_port=port,
        root_path=root_path,
        workers=workers,
        default_model=default_model,
        allow_empty=allow_empty,
        access_log=access_log,
        public_documents=public_documents,
    )
    server.run(settings, server.listen(settings))
