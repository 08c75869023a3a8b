"""Texts cut into the segments that are clustered and scored: statements, words or passages."""
