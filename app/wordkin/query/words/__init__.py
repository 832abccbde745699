"""Questions about words as vectors. Start at `similar`."""
