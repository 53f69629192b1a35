"""Runs: what a model computed on one input, as named arrays, wherever it was computed."""
