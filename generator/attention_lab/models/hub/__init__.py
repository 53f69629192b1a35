"""A model's files: finding, fetching and reading them."""
