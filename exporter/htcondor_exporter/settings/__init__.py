"""What the operator has set, in flags and YAML files."""
