"""Rasa's side of negkb."""
