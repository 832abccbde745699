"""A word's list of neighbours, and its relation to each. Start at `stage`."""
