"""Refit one frameset after a guideline change."""
