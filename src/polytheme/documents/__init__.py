"""Overlapping clusters of whole documents."""
