"""From weighted matrices to dense vectors. Start at `reduction`."""
