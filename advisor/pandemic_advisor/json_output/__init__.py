"""Answers as JSON, for `--json` and the Python API alike."""
