"""Asking a collection: for documents, for the passages that answer, and for a word's examples.

`retrieval` fetches candidates from the indexes, and `query.ranking` scores them.
"""
