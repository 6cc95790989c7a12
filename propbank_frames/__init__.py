"""The index of PropBank 3.4."""
