"""What the logs showed of anything that went wrong, minute by minute, and its episodes."""
