"""Packing a small model for a page to carry and run."""
