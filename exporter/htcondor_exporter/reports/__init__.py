"""Findings put together, as text, JSON and HTML."""
