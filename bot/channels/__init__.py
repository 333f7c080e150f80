"""The places where people chat."""
