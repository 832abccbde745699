"""Words as points in the dense or the sparse space. Start at `selection`."""
