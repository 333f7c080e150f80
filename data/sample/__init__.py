"""The built-in, model-written sample."""
