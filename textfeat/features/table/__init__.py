"""Features of table columns. textfeat/steps.py lists the steps, and docs/columns.md explains."""
