"""From files to token shards and a vocabulary. Start at `reading`."""
