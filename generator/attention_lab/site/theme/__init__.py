"""Templates, styles, scripts and strings, and the document that they make."""
