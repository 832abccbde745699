"""A loaded model, with a method for each question."""

from wordkin.query.analogy import analogy
from wordkin.query.collocates import collocates
from wordkin.query.collocations import collocations
from wordkin.query.documents import search_documents, similar_documents
from wordkin.query.explain import explain
from wordkin.query.lexicon import Lexicon
from wordkin.query.pmi import pmi
from wordkin.query.similar import similar
from wordkin.query.similarity import similarity
from wordkin.query.vector import vector
from wordkin.query.words import words


class Space(Lexicon):
    """Each method takes its route's parameters, and gives its route's answer."""

    similar = similar
    similarity = similarity
    vector = vector
    analogy = analogy
    words = words
    pmi = pmi
    explain = explain
    collocates = collocates
    collocations = collocations
    search_documents = search_documents
    similar_documents = similar_documents
