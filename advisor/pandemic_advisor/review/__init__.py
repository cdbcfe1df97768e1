"""The review of a game: its wording, its views and its command."""
