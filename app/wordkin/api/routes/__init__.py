"""Handlers, grouped as `query`'s questions are. `batched` makes a GET and its batch route."""
