"""Thinking in the background, and putting its results into words."""
