"""Compiles annotated Python with Numba: records, bit masks, vectors and the cache on disk."""
