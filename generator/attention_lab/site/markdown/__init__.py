"""From a lesson's Markdown to HTML."""
