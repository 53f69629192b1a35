"""`serve`: a site held in memory, and the server that shows it."""
