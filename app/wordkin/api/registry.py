"""The versions that a worker has loaded."""

from wordkin.api.settings import Settings
from wordkin.errors import InputError
from wordkin.query.space import Space
from wordkin.store import catalog
from wordkin.store.model import Model


class Registry:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._loaded: dict[str, Space] = {}

    async def space(self, reference: str | None) -> Space:
        reference = reference or self._settings.default_model
        if not reference:
            names = catalog.names(self._settings.models)
            if len(names) != 1:
                raise InputError(f"Choose a model with model=NAME. Models: {', '.join(names)}.")
            reference = names[0]
        if reference not in self._loaded:
            self._loaded[reference] = Space(Model(catalog.locate(self._settings.models, reference)))
        return self._loaded[reference]
