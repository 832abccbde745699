"""A loaded model, with a method for each question."""

from wordkin.query.analogy import analogy
from wordkin.query.cluster import cluster
from wordkin.query.collocates import collocates
from wordkin.query.collocations import collocations
from wordkin.query.compare import compare
from wordkin.query.disambiguate import disambiguate
from wordkin.query.documents import search_documents, similar_documents
from wordkin.query.embeddings import embed
from wordkin.query.expand import expand
from wordkin.query.explain import explain
from wordkin.query.infer import infer
from wordkin.query.lexicon import Lexicon
from wordkin.query.pmi import pmi
from wordkin.query.rank import rank
from wordkin.query.reuse import reuse, reuse_batch
from wordkin.query.senses import senses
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
