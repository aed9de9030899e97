"""Each job's present state, and why it waits."""
