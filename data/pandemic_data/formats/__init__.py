"""The log and its notation, JSON positions, and names."""
