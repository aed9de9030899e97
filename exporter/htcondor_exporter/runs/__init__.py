"""What each log says about a job run, joined into one record with one verdict. No I/O and no clock."""
