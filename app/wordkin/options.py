"""From a preset or a TOML file, and flat options such as the command line's, to a recipe."""

import difflib
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from wordkin.errors import InputError, describe
from wordkin.presets import PRESETS
from wordkin.readers import stop_lists
from wordkin.readers.glossary import read_glossaries
from wordkin.readers.sources import read_text
from wordkin.recipe import Reading, Recipe, Reduction, Refinements, Selection, View
from wordkin.text.language import language_code

_SECTIONS = {
    "reading": Reading.model_fields,
    "selection": Selection.model_fields,
    "reduction": Reduction.model_fields,
    "refinements": Refinements.model_fields,
}
_TOP_LEVEL = Recipe.model_fields.keys() - {"name", "tokenizer", "views", "prior", *_SECTIONS}
# Each option, and where it lands in a recipe. A view's options go to every view.
_PLACES: dict[str, tuple[str | None, str]] = {
    **{name: (section, name) for section, fields in _SECTIONS.items() for name in fields},
    **{name: ("views", name) for name in View.model_fields},
    **{name: (None, name) for name in _TOP_LEVEL},
    "tokenizer": ("tokenizer", "kind"),
    "keep_case": ("tokenizer", "keep_case"),
    "reduction": ("reduction", "method"),
    "prior": ("prior", "source"),
    "prior_weight": ("prior", "weight"),
    "reranker": ("prior", "reranker"),
}
_SINGULARS = {n: f"{n}s" for n in ("text_field", "html_field", "markdown_field", "drop_pattern")}
_PRESET_FOR_CONTEXT = {"document": "lsa", "dependency": "syntax"}
_WITHOUT_TERMS = ("dependency", "table")  # contexts
_SPECTRUM_OPTIONS = {"criterion", "convention", "threshold", "max_dim"}
_FILE_OPTIONS = {
    *("format", "encoding", "encoding_errors", "unit", "document"),
    *("text_fields", "html_fields", "markdown_fields", "id_field", "title_field"),
}
OPTION_NAMES = frozenset(_PLACES) | frozenset(_SINGULARS)


def make_recipe(recipe: Recipe | str | Path | None = None, **options: Any) -> Recipe:
    """Options override the file, and the file overrides its preset. None means "not given"."""
    options = _tidy({name: value for name, value in options.items() if value is not None})
    if recipe is None or isinstance(recipe, Recipe) or str(recipe).lower() in PRESETS:
        return _assemble(recipe, None, options)
    path = Path(recipe)
    if path.suffix.lower() != ".toml" and not path.is_file():
        raise InputError(f"There is no recipe {str(recipe)!r}. {_choices()}, or a .toml file.")
    written = _read_toml(path)
    try:
        preset, views = written.pop("preset", None), written.pop("views", None)
        written = _tidy(written)
        stop = written.get("stop_words")
        if isinstance(stop, str) and not stop_lists.names_a_list(stop, path.parent):
            written["stop_words"] = path.parent / stop
        if "glossary" in written:
            written["glossary"] = [
                path.parent / one for one in _glossary_files(written["glossary"])
            ]
        return _assemble(preset, views, written | options).model_copy(update={"name": path.stem})
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def with_reading(recipe: Recipe, options: Mapping[str, Any]) -> Recipe:
    """The same recipe, for files that are laid out differently."""
    return recipe.model_copy(update={"reading": changed_reading(recipe.reading, options)})


def changed_reading(reading: Reading, options: Mapping[str, Any]) -> Reading:
    given = _tidy({name: value for name, value in options.items() if value is not None})
    if fixed := given.keys() - _FILE_OPTIONS:
        raise InputError(f"An update cannot change {', '.join(sorted(fixed))}. Build anew.")
    try:
        return Reading.model_validate(reading.model_dump() | given)
    except ValidationError as error:
        raise InputError(f"{describe(error)}.") from None


def with_glossary(recipe: Recipe, files: object) -> Recipe:
    """The files' rows are added to the recipe's own, and overrule them."""
    if not files:
        return recipe
    if recipe.reduction.method == "none":
        raise InputError(
            "Impossible recipe: --glossary needs dense vectors; give a number for --dim."
        )
    rows = read_glossaries(_glossary_files(files), recipe.tokenizer, recipe.glossary)
    return recipe.model_copy(update={"glossary": rows})


def _glossary_files(files: object) -> list[str | Path]:
    listed: list[Any] = list(files) if isinstance(files, list | tuple) else [files]
    if not all(isinstance(file, str | Path) for file in listed):
        raise InputError("glossary takes the name of a CSV file, or a list of names.")
    return listed


def _read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path, remedy="Save it as UTF-8.")
    try:
        written = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        pasted = re.search("[\u00a0“”‘’]", text)
        hint = " Retype its no-break spaces and curly quotes as plain ones." if pasted else ""
        raise InputError(f"{path} is not valid TOML: {error}.{hint}") from error
    if not written:
        raise InputError(f'{path} sets nothing. A recipe has lines such as preset = "ppmi".')
    for name, value in written.items():
        if isinstance(value, dict):
            raise InputError(
                f"{path} has a table [{name}]. Write options at the top level, as in dim = 100, "
                "and each view in a [[views]] table of its own."
            )
    return written


def _choices() -> str:
    return f"Use one of {', '.join(PRESETS)}"


def _tidy(options: Mapping[str, Any]) -> dict[str, Any]:
    tidied = {}
    for given, value in options.items():
        name = given.replace("-", "_")
        if name not in OPTION_NAMES:
            near = difflib.get_close_matches(name.lower(), OPTION_NAMES, n=1)
            hint = f"Did you mean {near[0]}?" if near else "See `wordkin build --help`."
            raise InputError(f"{given!r} is no recipe option. {hint}")
        name = _SINGULARS.get(name, name)
        tidied[name] = [value] if name in _SINGULARS.values() and isinstance(value, str) else value
    return tidied


def _implied_preset(options: Mapping[str, Any], own_views: bool) -> str:
    """Choosing a context, a weighting or a reduction asks for a textbook model."""
    view_options = options.keys() & View.model_fields.keys() - {"window"}
    if own_views or view_options or "reduction" in options or options.get("dim") == "none":
        return _PRESET_FOR_CONTEXT.get(str(options.get("context")), "ppmi")
    return "default"


def _preset(name: object, views: object, options: Mapping[str, Any]) -> Recipe:
    name = _implied_preset(options, views is not None) if name is None else str(name).lower()
    if name not in PRESETS:
        raise InputError(f"There is no preset {name!r}. {_choices()}.")
    return PRESETS[name]


def _assemble(preset: object, views: object, options: dict[str, Any]) -> Recipe:
    fields = (
        preset if isinstance(preset, Recipe) else _preset(preset, views, options)
    ).model_dump()
    del fields["tokenizer"]["version"]  # a new build takes the newest
    if views is not None:
        if not (views and isinstance(views, list) and all(isinstance(v, dict) for v in views)):
            raise InputError("Give each view in a [[views]] table of its own.")
        fields["views"] = [_view(view) for view in views]
    glossary = options.pop("glossary", ())
    _apply(fields, dict(options))
    if "phrases" not in options and any(
        v.get("context") in _WITHOUT_TERMS for v in fields["views"]
    ):
        fields["selection"]["phrases"] = False
    try:
        recipe = Recipe.model_validate(fields)
    except ValidationError as error:
        raise InputError(f"Impossible recipe: {describe(error)}.") from None
    _refuse_idle_options(recipe, options)
    return with_glossary(_with_normalised_stop_words(_with_token_rules(recipe, options)), glossary)


def _view(written: Mapping[str, Any]) -> dict[str, Any]:
    view = _tidy(written)
    if stray := view.keys() - View.model_fields.keys():
        raise InputError(
            f"{', '.join(sorted(stray))} is no option of a view. Move it above the first [[views]]."
        )
    return view


def _apply(fields: dict[str, Any], options: dict[str, Any]) -> None:
    if options.get("dim") == "none":
        del options["dim"]
        options["reduction"] = "none"
    if options.get("reduction") == "none":
        fields["refinements"] = {}
    if "window" in options:
        fields["views"][0]["window"] = fields["pmi_window"] = options.pop("window")
    if "stop_words" in options:
        options["stop_words"] = _stop_words(options["stop_words"], options)
        options.setdefault("open_class", False)  # the user's list replaces the preset's
    if "prior" in options:
        fields["prior"], options["prior"] = {}, str(options["prior"])
    for option in ("prior_weight", "reranker"):
        if option in options and fields["prior"] is None:
            raise InputError(f"Impossible recipe: --{option.replace('_', '-')} needs --prior.")
    if "reranker" in options:
        options["reranker"] = str(options["reranker"])
    if options.get("context") == "table":
        options.setdefault("min_count", 1)
    for name, value in options.items():
        section, field = _PLACES[name]
        targets = fields["views"] if section == "views" else [fields.get(section or "", fields)]
        for target in targets:
            target[field] = value


def _stop_words(choice: Any, options: Mapping[str, Any]) -> Any:
    if isinstance(choice, str | Path):
        return stop_lists.chosen_stop_words(choice, str(options.get("encoding", "utf-8")))
    return choice


def _with_token_rules(recipe: Recipe, options: Mapping[str, Any]) -> Recipe:
    """One language code for all, and no address is dropped from input that comes as words."""
    language = language_code(recipe.reading.language)
    given_as_words = recipe.uses("table") or recipe.tokenizer.kind == "whitespace"
    changes = {
        "tokenizer": {"language": language},
        "reading": {"language": language},
        "selection": {} if "keep_addresses" in options else {"keep_addresses": given_as_words},
    }
    parts = {name: getattr(recipe, name).model_copy(update=new) for name, new in changes.items()}
    return recipe.model_copy(update=parts)


def _refuse_idle_options(recipe: Recipe, options: Mapping[str, Any]) -> None:
    """An option that would change nothing is a misunderstanding, best caught before a build."""
    if "window" in options and recipe.views[0].context != "window":
        raise InputError(
            f"Impossible recipe: a {recipe.views[0].context} context has no --window. "
            "To set the window that /pmi counts in, use --pmi-window."
        )
    if (idle := options.keys() & _SPECTRUM_OPTIONS) and recipe.reduction.dim != "auto":
        raise InputError(f"Impossible recipe: {', '.join(sorted(idle))} needs --dim auto.")
    if "exponent" in options and recipe.reduction.method != "svd":
        raise InputError("Impossible recipe: --exponent needs the svd reduction.")
    if options.get("dim", "none") != "none" and recipe.reduction.method == "none":
        raise InputError("Impossible recipe: --dim needs a reduction, svd or variance.")
    if recipe.reading.id_field and recipe.reading.document == "file":
        raise InputError("Impossible recipe: --id-field names records, not --document file.")


def _with_normalised_stop_words(recipe: Recipe) -> Recipe:
    words = set(map(recipe.tokenizer.entry, recipe.selection.stop_words))
    if not recipe.uses("table"):
        words |= stop_lists.token_spellings(words, recipe.tokenizer)
    selection = recipe.selection.model_copy(update={"stop_words": tuple(sorted(words - {""}))})
    return recipe.model_copy(update={"selection": selection})
