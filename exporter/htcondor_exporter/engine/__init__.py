"""Drives the flow from files to metrics: once, or poll by poll."""
