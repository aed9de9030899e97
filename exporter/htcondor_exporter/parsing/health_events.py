"""Signs that something works or was meant, which end a fault or limit its harm."""

from htcondor_exporter.parsing.events import Event


class SlotsRestored(Event):
    """The startd cleaned up after broken slots, and uses their resources again. It does not say which."""

    count: int


class StopBegan(Event):
    """The daemon was told to shut down, so its calls may be cut short."""


class NegotiatedLocally(Event):
    """The pool's own negotiator found this schedd, so the pool's own collector has its ads."""
