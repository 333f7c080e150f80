"""Finds negatives in what people ask."""
