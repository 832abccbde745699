"""Questions that are answered from counts. Start at `pmi`."""
