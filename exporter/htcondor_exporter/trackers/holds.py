"""Which log tells best of holds."""

from htcondor_exporter.runs.counting import hold_source as hold_source
