"""Classifiers over the engine's counts. docs/classifying.md describes them."""
