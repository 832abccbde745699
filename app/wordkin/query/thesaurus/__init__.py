"""The thesaurus at work: expanding a query, and exporting synonyms."""
