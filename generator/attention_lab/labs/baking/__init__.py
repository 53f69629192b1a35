"""Finding what labs need among the baked data, and running models for the rest."""
