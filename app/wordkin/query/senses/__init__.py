"""Groups of words, a word's senses, and new words. Start at `senses`."""
