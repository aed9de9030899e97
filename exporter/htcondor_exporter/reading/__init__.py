"""Files on disk to blocks of whole records, each exactly once."""
