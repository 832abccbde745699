"""Formats whose files are read whole, as a title and plain text. Start at `converting`."""
