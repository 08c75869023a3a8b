"""The review page: a local server on a project, and the one page that it serves."""
