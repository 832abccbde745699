"""Answering questions. `wordkin.space` has a method for each.

`core`, `vectors`, `matching` and `ranking` are shared ground. The other folders hold the questions.
"""
