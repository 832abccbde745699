"""Questions about texts and documents. Start at `compare`, `rank` or `documents`."""
