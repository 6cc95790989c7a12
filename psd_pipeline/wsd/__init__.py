"""WordNet senses: the index, the entries that a sentence may hold, and the pipe that chooses among their senses."""
