"""Coded rows, and what can be worked out from them."""
