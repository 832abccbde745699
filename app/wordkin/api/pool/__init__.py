"""The processes that answer heavy requests. `process` runs in them, and the rest in the server."""
