"""The kinds of lab. Each has a recipe, read from its options, and a source of runs."""
