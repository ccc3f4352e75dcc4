"""Compiled kernels: text to token ids to n-gram counts. docs/architecture.md has the outline."""
