"""`wordkin serve`."""

from wordkin.cli.common import DEFAULT_MODELS, ModelsFolder


def serve(models: ModelsFolder = DEFAULT_MODELS, port: int = 8000) -> None:
    """Answer questions over HTTP."""
    import uvicorn

    from wordkin.api.app import create_app
    from wordkin.api.settings import read_settings

    uvicorn.run(create_app(read_settings(models=models)), port=port, access_log=False)
