"""Multi-word terms, abbreviations, identifiers and keyness."""
