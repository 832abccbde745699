"""The model directory, and vector files. Start at `model`, then `parts`."""
