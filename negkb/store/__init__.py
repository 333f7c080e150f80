"""The files on disk: written once by a build, memory-mapped when opened."""
