"""Clustering: arrays in, arrays out, and no text."""
