"""Metrics about what the exporter has read, and could not."""

from htcondor_exporter.metrics.metric import counter, gauge

LINES = counter("exporter_lines", "log", "Lines read.", recent=True)
UNRECOGNISED = counter(
    "exporter_unrecognised_lines", "log", "Lines with no header or time that the exporter understands.", recent=True
)
OVERSIZE = counter(
    "exporter_oversize_lines", "log", "Lines over 512 KiB, of which only the start was read.", recent=True
)
READ_ERRORS = counter("exporter_read_errors", "log", "Times that a file or the folder became unreadable.")
GAPS = counter("exporter_gaps", "log", "Generations deleted before they were read to their end.", recent=True)
LAST_RECORD = gauge("exporter_last_record_timestamp_seconds", "log", "Time in the last record read.")
FILES = gauge("exporter_files", "log", "Files being followed, rotated ones included.")
IGNORED_FILES = gauge("exporter_ignored_files", "", "Files not followed because the folder has too many.")
UNREADABLE = gauge("exporter_unreadable_files", "log", "Files, or folders, that cannot be read now.")
BLIND_SPOTS = gauge(
    "exporter_blind_spots",
    "log cause",
    "What the exporter cannot see now, if anything. `check` and the status page give the fix. The cause is missing, "
    "absent, header, config, zone or pattern.",
)
BEHIND = gauge("exporter_behind_bytes", "log", "Bytes on disk that are still to be read.")
CLOCK_OFFSET = gauge(
    "exporter_log_clock_offset_seconds",
    "",
    "Time in the last fresh MasterLog, SchedLog or StartLog line minus the time it was written. Far from 0 "
    "if the time zone is wrong.",
)
