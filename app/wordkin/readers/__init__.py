"""From files to units of text and rows of tables. Start at `finding`, then `units`."""
