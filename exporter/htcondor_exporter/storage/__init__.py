"""What `serve` keeps on disk."""
