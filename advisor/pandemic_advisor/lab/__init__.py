"""Commands to measure and retrain. Each imports the search only when it runs, so `--help` is quick."""
