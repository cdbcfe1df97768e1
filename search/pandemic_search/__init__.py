"""Odds, search, routes and training. Internal: the public API is `pandemic_advisor`."""
