"""Codebooks: the user's own themes, edits to a model, and corrections to single answers."""
