"""Reports: one self-contained HTML page for each kind of result."""

from textfeat.report.explore import explore_page
from textfeat.report.page import Page

__all__ = ["Page", "explore_page"]
