"""Attention weights that a caller computed elsewhere, in the forms that `transformers` gives."""
