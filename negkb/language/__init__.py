"""Turns text into a Question."""
