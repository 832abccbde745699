"""Scoring a model that has no scored relations: an import, a textbook recipe or an older format."""

import tempfile
from pathlib import Path

import numpy as np

from wordkin.errors import Unanswerable
from wordkin.pipeline.corpus.vocabulary import Vocabulary
from wordkin.pipeline.relations.candidates import find_candidates
from wordkin.pipeline.relations.evidence import Words
from wordkin.pipeline.relations.forms import find_forms
from wordkin.pipeline.relations.lists import scored_lists
from wordkin.pipeline.relations.scorer import Scorer
from wordkin.pipeline.relations.stage import pattern_counts
from wordkin.pipeline.relations.substitutes import find_substitutes
from wordkin.pipeline.relations.table import Judged, relations_table
from wordkin.pipeline.runtime.budget import affordable_workers
from wordkin.pipeline.runtime.progress import Progress
from wordkin.pipeline.runtime.runner import Runner, thread_map
from wordkin.store.model import Model
from wordkin.store.relations import Origin, Relations

_USUAL_TOKENS = 1e7  # behind imported vectors, which have no counts


def score_stored(model: Model) -> Relations:
    """From the vectors and spellings alone, as the text is gone. Marked opposites stay so."""
    if model.vectors is None or model.neighbors is None:
        raise Unanswerable(f"{model.label} has no table of neighbours. Build it again.")
    entries, unit, language = model.vocabulary.words, model.vectors.unit, model.manifest.language
    if (counts := model.vocabulary.counts) is None:
        counts = np.ceil(model.probabilities * _USUAL_TOKENS)
    vocabulary = Vocabulary(entries, counts, counts, 0 * counts, int(counts.sum()), len(entries))
    forms = model.forms or find_forms(entries, unit, language)
    words = Words(vocabulary, language, unit, forms.heads, model.prior)
    stated = Judged.stated([], Origin.GLOSSARY)
    if old := model.relations:
        origins = np.full(len(old.words), Origin.DEFINITION)
        stated = Judged(old.words, old.others, old.kinds, old.confidences, origins)
    workers = affordable_workers(None, None)
    with tempfile.TemporaryDirectory() as folder, thread_map(workers) as pool:
        runner = Runner(Path(folder), pool, pool, Progress(), workers)
        substitutes = find_substitutes(runner, words, ())
        candidates = find_candidates(runner, words, model.neighbors, substitutes)
        counted = pattern_counts(runner, words, candidates, (), stated)
        scorer = Scorer(words, substitutes, candidates, counted)
        return relations_table(scorer, scored_lists(runner, scorer)[1], stated)
