"""A loaded model, with a method for each question."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

from wordkin.collection import documents
from wordkin.query.associations.collocates import collocates
from wordkin.query.associations.collocations import collocations
from wordkin.query.associations.explain import explain
from wordkin.query.associations.key_terms import terms
from wordkin.query.associations.pmi import pmi
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.ranking.rank import rank
from wordkin.query.senses.cluster import cluster
from wordkin.query.senses.disambiguate import disambiguate
from wordkin.query.senses.infer import infer
from wordkin.query.senses.senses import senses
from wordkin.query.texts.compare import compare
from wordkin.query.texts.embeddings import embed
from wordkin.query.thesaurus.expand import expand
from wordkin.query.words.analogy import analogy
from wordkin.query.words.similar import similar
from wordkin.query.words.similarity import similarity
from wordkin.query.words.vector import vector
from wordkin.query.words.vocabulary import words
from wordkin.query.words.word_sets import odd_one_out, set_similarity
from wordkin.reuse.check import reuse, reuse_batch
from wordkin.search.documents import search_documents, similar_documents
from wordkin.search.examples import examples
from wordkin.search.passages import search_passages


def _checked(question: Callable[..., Any]) -> Callable[..., Any]:
    """Files are mapped, so one that is written to after loading would change the answer."""

    @wraps(question)
    def method(model: LoadedModel, /, *args: Any, **kwargs: Any) -> Any:
        files = model.stored.files
        if not files.look_unchanged():
            files.confirm()
        answer = question(model, *args, **kwargs)
        if not files.look_unchanged():
            files.confirm()
        return answer

    return method


class Space(LoadedModel):
    """Each method takes its route's parameters, and gives its route's answer."""

    similar = similar
    similarity = similarity
    set_similarity = set_similarity
    odd_one_out = odd_one_out
    vector = vector
    analogy = analogy
    words = words
    pmi = pmi
    explain = explain
    collocates = collocates
    collocations = collocations
    terms = terms
    put_documents = documents.put_documents
    get_document = documents.get_document
    list_documents = documents.list_documents
    delete_document = documents.delete_document
    search_documents = search_documents
    similar_documents = similar_documents
    search_passages = search_passages
    examples = examples
    compare = compare
    rank = rank
    expand = expand
    embed = embed
    reuse = reuse
    reuse_batch = reuse_batch
    cluster = cluster
    senses = senses
    disambiguate = disambiguate
    infer = infer


for _name, _question in list(vars(Space).items()):
    if inspect.isfunction(_question):
        setattr(Space, _name, _checked(_question))
