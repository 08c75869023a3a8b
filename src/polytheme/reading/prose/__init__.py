"""Readers of documents. Each gives a list of paragraphs."""
