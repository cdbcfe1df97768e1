"""Where `api.py` finds a route's JSON until it imports `json_output.route`."""

from pandemic_advisor.json_output.route import _route as route_json

__all__ = ["route_json"]
