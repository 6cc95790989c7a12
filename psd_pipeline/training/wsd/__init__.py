"""Train models of WordNet senses: the paper's frozen-encoder model, and the small one that learns from it."""
