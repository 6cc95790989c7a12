"""Word lists and tables."""
