"""One decision: its candidates, the bandit that shares out samples, and the threads that run them."""
