"""`wordkin terms`."""

from typing import Annotated

import typer

from wordkin.cli.common import DEFAULT_MODELS, ModelReference, ModelsFolder
from wordkin.cli.report import AsJson, print_json, print_table, say


def terms(
    model: ModelReference,
    k: Annotated[int, typer.Option("-k", "--k", min=1, help="How many to list.")] = 50,
    offset: Annotated[int, typer.Option(min=0, help="How many to skip.")] = 0,
    min_words: Annotated[int, typer.Option(min=1, help="2 lists multi-word terms alone.")] = 1,
    max_words: Annotated[int | None, typer.Option(min=1, help="1 lists words alone.")] = None,
    models: ModelsFolder = DEFAULT_MODELS,
    as_json: AsJson = False,
) -> None:
    """List the corpus's key words and multi-word terms, best first."""
    from wordkin.library import load

    space = load(model, models)
    found = space.terms(k, offset=offset, min_words=min_words, max_words=max_words)
    if as_json:
        return print_json(found)
    rows = [("term", "count", "documents", "score")]
    for key in found.terms:
        other = key.abbreviation or key.long_form
        term = f"{key.term} ({other})" if other else key.term
        rows.append((term, f"{key.count:,}", f"{key.documents:,}", f"{key.score:.2f}"))
    print_table(rows)
    say()
    say(f"{len(found.terms):,} of {found.total:,} key terms in {found.model}.")
