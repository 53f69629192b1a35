"""From lessons to finished pages: drafts first, then what depends on the other pages."""
