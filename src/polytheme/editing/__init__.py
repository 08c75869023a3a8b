"""Edits to a codeframe. Each returns a new one, and none refits the themes that it leaves alone."""
