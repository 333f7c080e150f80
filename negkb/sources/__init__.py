"""Reads dumps, RDF, tables and the sample as one stream of entities."""
