"""Rich renderables."""
