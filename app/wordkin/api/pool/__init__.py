"""The processes that answer heavy requests. `pool` is the server's side, and `process` theirs."""
