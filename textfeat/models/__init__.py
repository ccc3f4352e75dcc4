"""Classifiers over the engine's counts. docs/methods.md has the formulas."""
