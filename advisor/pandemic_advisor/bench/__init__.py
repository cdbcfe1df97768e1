"""Measures the prompt, and reports every part of the benchmark."""
