"""The records of what went wrong: when each began and ended, and how they are linked."""
