"""The commands, each thin. Start at `main`."""
