"""The whole pool, as a Prometheus that scrapes its exporters sees it."""
