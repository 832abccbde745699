"""A model's documents, which change, and the indexes that are derived from them."""
