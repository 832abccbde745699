"""General knowledge of words, joined to what a corpus shows. Start at `joining`."""
