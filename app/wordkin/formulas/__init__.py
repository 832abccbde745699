"""Weights, associations and metrics, as pure functions on arrays, each with its source."""
