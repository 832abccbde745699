"""Finding reused passages. Start at `check`."""
