"""The rules again, on bit masks. Tests hold them to the plain rules, move for move."""
