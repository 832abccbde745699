"""From shards to counts, and from counts to weights. Start at `counting`."""
