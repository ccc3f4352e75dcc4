"""`python -m textfeat`."""

from textfeat.cli import main

main()
