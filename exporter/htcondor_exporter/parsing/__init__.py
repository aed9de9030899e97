"""Blocks of text to typed events. No I/O and no clock."""
