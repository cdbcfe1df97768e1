"""The beam over a turn's actions, and the sampled play that follows it."""
