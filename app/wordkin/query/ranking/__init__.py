"""How well a passage answers a query, for search and `/rank` alike. Start at `scoring`."""
