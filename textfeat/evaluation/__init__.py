"""Scores that hold on new works: leak checks, cross-validation and metrics."""
