"""Infers negatives from peers, with their interest and confidence."""
