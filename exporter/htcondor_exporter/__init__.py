"""Reads HTCondor's logs and reports crashes, holds and lost work to Prometheus."""

__version__ = "0.3.0"
