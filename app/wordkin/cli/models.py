"""`wordkin models`: list, use, verify, prune, backup and recover."""

import re
from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer
from rich import filesize

from wordkin.cli.common import DEFAULT_MODELS, ModelReference, ModelsFolder
from wordkin.cli.report import say
from wordkin.errors import DamagedModel, InputError

commands = typer.Typer(
    help="List, roll back, check, prune and back up models.", no_args_is_help=True
)

OneOrAll = Annotated[str | None, typer.Argument(metavar="[NAME]", help="By default, every model.")]
ShardsFolder = Annotated[
    Path | None,
    typer.Option(envvar="WORDKIN_SHARDS", help="Where updatable models keep their text."),
]
_SOUND = {
    None: "is sound.",
    "checked": "is sound, and so are its token shards.",
    "unchecked": "is sound. Its token shards look whole, and get checksums with the next update.",
}
_SECONDS_IN = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}


@commands.command("list")
def list_versions(name: OneOrAll = None, models: ModelsFolder = DEFAULT_MODELS) -> None:
    """Show the versions, oldest first. A star marks the current one."""
    from wordkin.store import catalog, maintenance

    names = maintenance.chosen_names(models, name)
    if not names:
        say(f"{models} holds no model. Make one with `wordkin build`.")
    for one in names:
        current = catalog.current(models, one)
        for version in catalog.versions(models, one):
            star = "*" if version == current else " "
            say(f"{star} {one}@{version}  {_outline(models / one / version)}")


@commands.command()
def use(
    name: ModelReference,
    version: Annotated[str | None, typer.Argument(help="Or give NAME@VERSION.")] = None,
    models: ModelsFolder = DEFAULT_MODELS,
) -> None:
    """Make a version current. Running servers follow."""
    from wordkin.cli.display import Display
    from wordkin.collection import upkeep
    from wordkin.store import catalog, maintenance
    from wordkin.store.model import Model

    label = maintenance.use(models, f"{name}@{version}" if version else name)
    say(f"{label} is now current.")
    with Display() as display:
        upkeep.adopt(Model(catalog.locate(models, label)), display)


@commands.command()
def verify(
    name: OneOrAll = None, models: ModelsFolder = DEFAULT_MODELS, shards: ShardsFolder = None
) -> None:
    """Check every file, kept shard and document by its checksum, and mend a search index."""
    from wordkin.collection import upkeep
    from wordkin.store import maintenance

    checked = faults = 0
    for finding in maintenance.check(models, name, shards):
        say(finding.fault or f"{finding.label} {_SOUND[finding.shards]}")
        checked, faults = checked + 1, faults + bool(finding.fault)
    for one in maintenance.chosen_names(models, name and name.partition("@")[0]):
        try:
            if report := upkeep.check(models / one):
                checked += 1
                say(report)
        except DamagedModel as error:
            checked, faults = checked + 1, faults + 1
            say(str(error))
    if faults:
        raise DamagedModel(f"{faults} of {checked} failed the check.")
    if not checked:
        say(f"{models} holds no model.")


@commands.command()
def prune(
    name: OneOrAll = None,
    models: ModelsFolder = DEFAULT_MODELS,
    keep: Annotated[int, typer.Option(min=0, help="Keep this many of the newest.")] = 3,
    min_age: Annotated[
        str, typer.Option(help="Keep versions younger than this: 0, 90s, 30m, 12h or 7d.")
    ] = "1h",
    shards: ShardsFolder = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")] = False,
) -> None:
    """Remove old versions with their kept shards, and erase deleted documents from the disk."""
    from wordkin.collection import upkeep
    from wordkin.store import maintenance

    age, removed = _duration(min_age), "Would remove" if dry_run else "Removed"
    for one in maintenance.chosen_names(models, name):
        if not dry_run:
            upkeep.secure(models / one)
        done = maintenance.prune(
            models, one, keep=keep, min_age=age, shards=shards, dry_run=dry_run
        )
        for version in done.removed:
            say(f"{removed} {one}@{version}.")
        for version in done.stray_shards:
            say(f"{removed} the shards of {one}@{version}, which is not in the models folder.")
        for version in done.too_young:
            say(f"Kept {one}@{version}, which is younger than --min-age {min_age}.")
        if erased := upkeep.erase(models / one, dry_run=dry_run):
            say(f"{removed} {erased:,} deleted or replaced documents of {one} from the disk.")
            say("Versions that were built from them keep their counts and any token shards.")
        elif not any(done):
            say(f"{one} has nothing to prune.")


@commands.command()
def backup(
    name: Annotated[str, typer.Argument(help="The model.")],
    target: Annotated[Path, typer.Argument(help="A models folder that does not hold it yet.")],
    models: ModelsFolder = DEFAULT_MODELS,
) -> None:
    """Copy the current version and the documents, while servers go on reading and writing."""
    from wordkin.collection import upkeep
    from wordkin.store import catalog

    label, documents = upkeep.back_up(models, catalog.check_name(name), target)
    say(f"Copied {label} and {documents:,} documents to {target / name}.")


@commands.command()
def recover(name: ModelReference, models: ModelsFolder = DEFAULT_MODELS) -> None:
    """Print, as JSON lines, the documents that only an old version of format 2 held."""
    from wordkin.collection import upkeep
    from wordkin.store import catalog

    for line in upkeep.recovered(catalog.locate(models, name)):
        print(line)


def _outline(folder: Path) -> str:
    from wordkin.store import model

    try:
        manifest = model.verify(folder, checksums=False)
    except DamagedModel as error:
        return str(error)
    recipe = manifest.recipe.name if manifest.recipe else "imported"
    shape = f"{manifest.dim} dimensions" if manifest.dim else "sparse rows"
    return f"{recipe}, {manifest.words:,} words, {shape}, {filesize.decimal(manifest.size)}"


def _duration(text: str) -> timedelta:
    found = re.fullmatch(r"(\d{1,8}(?:\.\d+)?) ?([smhd]?)", text.strip().lower())
    if not found:
        raise InputError(f"--min-age {text!r} is no length of time. Write 0, 90s, 30m, 12h or 7d.")
    return timedelta(seconds=float(found[1]) * _SECONDS_IN[found[2]])
