"""The theme task: find themes, name them, code texts, and keep the model."""
