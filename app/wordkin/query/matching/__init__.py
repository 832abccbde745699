"""Which words of two texts answer to each other. Start at `word_match`."""
