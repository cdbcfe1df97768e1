"""Compiles annotated Python with Numba: structs, bit masks, vectors and the cache on disk."""
