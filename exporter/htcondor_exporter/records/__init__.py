"""What is known of each run, hold and queued job. Every later stage shares these."""
