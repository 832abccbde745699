"""`wordkin reuse`. Start at `command`; `files` reads the class, `tables` and `page` show it."""

from wordkin.cli.reuse.command import reuse

__all__ = ["reuse"]
