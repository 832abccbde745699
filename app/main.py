"""For `uvicorn app.main:app`. Settings come from the WORDKIN_* variables."""

from wordkin.api.app import create_app

app = create_app()
