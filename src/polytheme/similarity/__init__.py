"""Similarity of sentences by their objects, properties and behaviours."""
