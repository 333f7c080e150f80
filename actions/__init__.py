"""Rasa's custom actions. Importing this package registers them with an action server."""

from negkb_actions import conversation

__all__ = ["conversation"]
