"""The public classes and functions for themes. They mostly pass work to other folders."""
