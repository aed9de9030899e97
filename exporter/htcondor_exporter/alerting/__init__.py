"""The alert rules, runbooks and dashboards."""
