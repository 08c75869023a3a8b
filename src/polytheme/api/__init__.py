"""The public classes and functions for themes. Each is a thin way into the stages above it."""
