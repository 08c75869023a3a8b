"""Input: files and Python values to rows of text."""
