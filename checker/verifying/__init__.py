"""Holds the five pieces of each exercise against each other."""
