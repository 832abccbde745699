"""Building a model of a prior alone, with no corpus."""

from pathlib import Path

import numpy as np

from wordkin.pipeline.corpus.vocabulary import Vocabulary
from wordkin.pipeline.prior.joining import Prior
from wordkin.pipeline.relations.stage import store_with_lists
from wordkin.pipeline.runtime.resources import Resources, prepared_build
from wordkin.recipe import Recipe
from wordkin.store import catalog, publishing
from wordkin.store.manifest import Summary


def build_alone(name: str, recipe: Recipe, resources: Resources) -> Path:
    """Returns the published version's folder."""
    catalog.check_name(name)
    prior, progress = Prior(recipe, resources), resources.progress
    workers = prior.affordable_workers(resources, [])
    nothing = np.zeros(0, np.int64)
    no_corpus = Vocabulary([], nothing, nothing, nothing, 0, 0)
    with prepared_build(name, resources) as (runner, writer):
        runner = runner.narrowed(workers)
        with progress.stage("prior"):
            vocabulary, vectors, general, record, mixed = prior.join(
                runner, writer, no_corpus, None
            )
        store_with_lists(runner, writer, recipe, vocabulary, vectors, (), general, mixed)
        summary = Summary(
            tokenizer=recipe.tokenizer,
            recipe=prior.recipe,
            prior=record,
            words=len(vocabulary.words),
            dim=vectors.shape[1],
            timings=progress.timings,
            warnings=progress.warnings,
        )
        with progress.stage("publish"):
            writer.finish(summary)
            return publishing.publish(writer.folder, publishing.new_version())
