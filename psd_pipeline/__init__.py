"""PropBank rolesets and semantic roles for spaCy."""
