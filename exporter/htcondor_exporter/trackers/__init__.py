"""Events to metrics, on log time. No I/O and no clock."""
