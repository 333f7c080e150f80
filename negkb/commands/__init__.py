"""One module for each command of `negkb`."""
