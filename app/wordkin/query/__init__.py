"""Answering questions. Start at `space`, which has a method for each.

`core`, `vectors` and `matching` are shared ground. The other folders hold the questions.
"""
