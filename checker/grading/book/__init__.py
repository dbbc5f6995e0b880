"""The gradebook, and the results that are read from it."""
