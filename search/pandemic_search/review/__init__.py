"""Judges the decisions of a game, and tells them apart from its luck."""
