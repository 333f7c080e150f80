"""Wikidata's services as a source of facts."""
