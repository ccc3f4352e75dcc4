"""Searching feature and model settings together."""
