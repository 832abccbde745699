"""What makes a model quick to search. Start at `indexing`."""
