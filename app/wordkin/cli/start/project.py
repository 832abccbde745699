"""Which model belongs to a folder, and where it is kept."""

import fcntl
import hashlib
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from wordkin.errors import InputError
from wordkin.options import make_recipe
from wordkin.store import catalog

GLOSSARY, NO_PRIOR = "glossary.csv", "none"
_RECORD = ".start"


class Choices(BaseModel):
    """Kept in the model's folder, so that a second start needs no flags."""

    folder: str  # a digest of its path
    language: str = "en"
    prior: str = "general"


class Project(BaseModel):
    folder: Path
    models: Path
    name: str
    language: str
    prior: str | None
    reading: dict[str, Any]  # the options of `sync`
    allow_empty: bool

    @property
    def model(self) -> Path:
        return self.models / self.name

    @property
    def has_version(self) -> bool:
        return (self.model / catalog.CURRENT).exists()

    def glossary(self) -> Path | None:
        names = (GLOSSARY, GLOSSARY.capitalize(), GLOSSARY.upper())
        return next((path for name in names if (path := self.folder / name).is_file()), None)


@contextmanager
def open_project(
    folder: Path,
    models: Path | None,
    name: str | None,
    language: str | None,
    prior: str | None,
    reading: dict[str, Any],
    allow_empty: bool,
) -> Iterator[Project]:
    """No other start has it meanwhile. A first start that finds nothing leaves nothing."""
    if not folder.exists():
        raise InputError(f"{folder} does not exist. Check the path.")
    folder = Path(os.path.abspath(folder))  # noqa: PTH100  # a link may be pointed elsewhere later
    models = _models_folder(folder, models)
    model = models / _name(folder, models, name)
    if prior and Path(prior).expanduser().is_dir():
        prior = str(Path(prior).expanduser().resolve())
    given = {key: value for key, value in {"language": language, "prior": prior}.items() if value}
    choices = (_choices(model) or Choices(folder=_digest(folder))).model_copy(update=given)
    make_recipe(language=choices.language, **reading)  # a wrong flag is refused before it is kept
    is_new = not model.exists()
    model.mkdir(parents=True, exist_ok=True)
    with (model / _RECORD).open("a", encoding="utf-8") as record:
        try:
            fcntl.flock(record, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"Another `wordkin start` is following {folder} already.") from None
        if choices != _choices(model):
            record.truncate(0)
            print(choices.model_dump_json(), file=record, flush=True)
        project = Project(
            folder=folder,
            models=models,
            name=model.name,
            language=choices.language,
            prior=None if choices.prior == NO_PRIOR else choices.prior,
            reading=reading,
            allow_empty=allow_empty,
        )
        try:
            yield project
        except InputError:
            if is_new and not project.has_version:
                shutil.rmtree(model, ignore_errors=True)
            raise


def _models_folder(folder: Path, given: Path | None) -> Path:
    """`models`, as for other commands, unless that would be inside the folder."""
    models = given or Path("models")
    if not models.resolve().is_relative_to(folder.resolve()):
        return models
    if given:
        raise InputError(f"--models {given} lies inside {folder}. Choose a place outside it.")
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    return data / "wordkin" / _digest(folder)


def _name(folder: Path, models: Path, given: str | None) -> str:
    """A start prunes versions and syncs documents, so it takes over no other model."""
    own = [one.parent.name for one in models.glob(f"*/{_RECORD}") if _is_of(one.parent, folder)]
    if given:
        if given not in own and (models / catalog.check_name(given)).exists():
            raise InputError(
                f"{models / given} is another model, which `wordkin start` did not make from "
                f"{folder}. Choose another --name."
            )
        return given
    plain = re.sub(r"[^\w.-]+", "-", folder.name).strip(".-")[:48] or "documents"
    if own:
        return plain if plain in own else min(own)
    return f"{plain}-{_digest(folder)}" if (models / plain).exists() else plain


def _is_of(model: Path, folder: Path) -> bool:
    choices = _choices(model)
    return choices is not None and choices.folder == _digest(folder)


def _choices(model: Path) -> Choices | None:
    try:
        return Choices.model_validate_json((model / _RECORD).read_bytes())
    except (OSError, ValidationError):
        return None


def _digest(folder: Path) -> str:
    return hashlib.sha256(os.fsencode(folder)).hexdigest()[:10]
