"""Pages: single HTML files that work offline, and a table for notebooks."""

from polytheme.output.pages.report import notebook_html, themes_page
from polytheme.output.pages.summary_pages import mining_page, summary_page

__all__ = ["mining_page", "notebook_html", "summary_page", "themes_page"]
