"""Encoders: models that give each word one vector."""
