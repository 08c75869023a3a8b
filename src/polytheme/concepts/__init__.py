"""Concept-based similarity of documents, and its incremental index."""
