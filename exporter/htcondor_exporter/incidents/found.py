"""An incident as a detector hands it over, before it has an id and links."""

from dataclasses import dataclass, field

from htcondor_exporter.incidents.incident import Incident
from htcondor_exporter.observations.observation import Observation

OWN_ID = "\x04"  # Stands in advice for the id that the incident will get.


@dataclass
class Found:
    incident: Incident
    made_of: list[Observation]
    jobs: list[str] = field(default_factory=list)  # All that it hit.
    afterwards: str = ""  # The advice that still applies once it is over.
    anchor: int | None = None  # Stands for `began` in its id, where `serve` knows that better than a replay can.
    # It is the cause of the incidents that are made of these, and already tells of them.
    explains: list[Observation] = field(default_factory=list)
    # The daemon that is at fault, or that must be for another incident to be the cause. Empty for any.
    suspect: str = ""
    host_fault: str = ""  # What is broken on this host, such as disk_full. All that it does at one time is linked.
