"""Scores a position: its features, and the value network that reads them."""
