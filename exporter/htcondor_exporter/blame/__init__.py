"""Whose doing each failed run was: its cause, and how it compares with the runs around it."""
