"""Building a model. Start at `build`, which runs `stages`; the folders are the stages' work."""
