"""Reports: one self-contained HTML page for each kind of result."""

from textfeat.report.classify import classify_page
from textfeat.report.explore import explore_page
from textfeat.report.page import Page
from textfeat.report.predict import predict_page
from textfeat.report.rolling import rolling_page
from textfeat.report.tune import tune_page
from textfeat.report.verify import verify_page

__all__ = [
    "Page",
    "classify_page",
    "explore_page",
    "predict_page",
    "rolling_page",
    "tune_page",
    "verify_page",
]
