"""Facts about HTCondor that are not log messages: codes, file names, secrets, tools."""
