"""What every question needs: the vocabulary, checks and caches. Start at `loaded_model`."""
