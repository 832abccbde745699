"""From files to documents and their units of text. Start at `finding`, then `corpus`."""
