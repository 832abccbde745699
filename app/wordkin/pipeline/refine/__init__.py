"""Changes to the dense vectors, made in place. Start at `refining`."""
