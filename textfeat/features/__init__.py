"""From n-gram counts to named, weighted blocks of columns."""
