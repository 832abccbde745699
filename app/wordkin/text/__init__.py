"""Text before any model: `files` reads it, and `words` cuts it into words."""
