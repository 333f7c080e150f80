"""The stages of a build: read into shards, merge, filter, and write the facts."""
