"""Scores on test sets, and `inspect`'s figures. Start at `scoring`."""
