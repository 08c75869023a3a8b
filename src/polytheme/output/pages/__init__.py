"""Pages: single HTML files that work offline, and a table for notebooks."""

from polytheme.output.pages.citations import mining_page, summary_page
from polytheme.output.pages.report import notebook_html, themes_page

__all__ = ["mining_page", "notebook_html", "summary_page", "themes_page"]
