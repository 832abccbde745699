"""A loaded model, with a method for each question."""

from wordkin.query.lexicon import Lexicon


class Space(Lexicon):
    pass
