"""Output: the terminal listing, JSON and the results folder."""
