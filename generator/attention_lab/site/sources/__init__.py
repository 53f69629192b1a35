"""Finding and reading a site's files, as far as a lesson's front matter and fenced blocks."""
