"""The HTTP service. Start at `app`; `serving` is what a handler works with."""
