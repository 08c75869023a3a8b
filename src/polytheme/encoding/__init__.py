"""Text to vectors: the int8 encoder, its files, and users' own encoders."""
