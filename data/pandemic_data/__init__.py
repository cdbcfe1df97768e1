"""The board, the rules and the file formats. Internal: the public API is `pandemic_advisor`."""
