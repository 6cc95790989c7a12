"""Building models from corpora."""
