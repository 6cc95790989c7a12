"""Model-written training sentences."""
