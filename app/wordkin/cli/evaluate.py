"""`wordkin evaluate`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from wordkin.cli.common import DEFAULT_MODELS, ModelReference, ModelsFolder
from wordkin.cli.report import AsJson, print_json, print_table
from wordkin.errors import InputError
from wordkin.recipe import Forms, Metric

if TYPE_CHECKING:
    from wordkin.evaluate.analogies import AnalogyScore
    from wordkin.evaluate.scoring import Evaluation
    from wordkin.evaluate.similarity import SimilarityScore


def evaluate(
    name: ModelReference,
    files: Annotated[
        list[str] | None, typer.Argument(help="Test sets, whose content says which kind each is.")
    ] = None,
    similarity: Annotated[
        list[str] | None, typer.Option(help="A file of word, word and rating. Repeatable.")
    ] = None,
    analogy: Annotated[
        list[str] | None,
        typer.Option(help="A file of four words a line, or a BATS folder. Repeatable."),
    ] = None,
    models: ModelsFolder = DEFAULT_MODELS,
    metric: Annotated[Metric | None, typer.Option(help="For pairs (the model's own).")] = None,
    infer: Annotated[
        bool, typer.Option("--infer", help="Place unknown words by spelling, and score all pairs.")
    ] = False,
    candidates: Annotated[
        int, typer.Option(help="Analogies use this many of the most frequent words; 0 is all.")
    ] = 30_000,
    forms: Annotated[
        Forms | None, typer.Option(help="How analogies treat word forms (the model's own).")
    ] = None,
    encoding: Annotated[str, typer.Option(help="The files' encoding.")] = "utf-8",
    as_json: AsJson = False,
) -> None:
    """Score a model on word similarity and analogy test sets."""
    from wordkin.evaluate.scoring import score_model
    from wordkin.evaluate.sets import read_set
    from wordkin.query.core.loaded_model import LoadedModel
    from wordkin.store import catalog
    from wordkin.store.model import Model

    if not (files or similarity or analogy):
        raise InputError("Name at least one test set: wordkin evaluate NAME FILE...")
    model = LoadedModel(Model(catalog.locate(models, name), checksums=True))
    tests = [
        *(read_set(file, None, encoding) for file in files or ()),
        *(read_set(file, "similarity", encoding) for file in similarity or ()),
        *(read_set(file, "analogy", encoding) for file in analogy or ()),
    ]
    found = score_model(
        model, tests, metric=metric, infer=infer, candidates=candidates or None, forms=forms
    )
    model.stored.files.confirm()
    (print_json if as_json else _print)(found)


def _print(found: "Evaluation") -> None:
    print(found.model)
    if pairs := [result for result in found.results if result.kind == "similarity"]:
        print_table(list(_similarity_rows(pairs)))
    for result in found.results:
        if result.kind == "analogy":
            print_table(list(_analogy_rows(result)))


def _similarity_rows(results: "list[SimilarityScore]") -> Iterator[list[str]]:
    inferred = any(result.inferred or result.guessed for result in results)
    heads = ["pairs", "scored", "coverage", *["inferred", "guessed"] * inferred, "Spearman"]
    yield [f"similarity, by {results[0].metric}", *heads]
    for result in results:
        counts = [f"{result.pairs:,}", f"{result.scored:,}", f"{result.coverage:.1%}"]
        placed = [f"{result.inferred:,}", f"{result.guessed:,}"] * inferred
        yield [result.file, *counts, *placed, _score(result.spearman)]


def _analogy_rows(result: "AnalogyScore") -> Iterator[list[str]]:
    title = f"{result.file}, among {result.candidates:,} words"
    yield [title, "questions", "scored", "coverage", "Add", "Mul"]
    rows = [(f"  {name}", tally) for name, tally in result.sections.items()]
    if result.semantic and result.syntactic:
        rows += [("semantic", result.semantic), ("syntactic", result.syntactic)]
    for name, tally in [*rows, ("total", result.total)]:
        counts = [f"{tally.questions:,}", f"{tally.scored:,}", f"{tally.coverage:.1%}"]
        yield [name, *counts, _score(tally.add), _score(tally.mul)]


def _score(score: float | None) -> str:
    return "-" if score is None else f"{score:.3f}"
