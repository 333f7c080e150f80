"""Turns a Question into an Answer."""
