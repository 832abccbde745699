"""`wordkin start`: a server, with one process that follows a folder and one that learns from it."""
