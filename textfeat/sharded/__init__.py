"""Corpora larger than memory, shard by shard. docs/large.md has the outline."""
