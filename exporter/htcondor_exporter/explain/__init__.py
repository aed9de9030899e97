"""Incidents to findings in plain words, and their text, JSON and HTML forms."""
