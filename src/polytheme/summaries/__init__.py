"""Summaries that cover the themes, and query mining."""
