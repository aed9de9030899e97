"""Pure functions from what was observed to the incidents that it shows."""
